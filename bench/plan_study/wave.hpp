#pragma once

#include "bench/plan_study/workers.hpp"
#include "bench/sweep/results_file.hpp"

#include <span>

namespace fftrig::bench {

/// Times the plans of a few transforms at a time. Their processes start and verify together, but
/// nothing starts, ends or verifies while a plan is timed.
class wave_runner {
  public:
    wave_runner(study_site site, run_context const& context, unsigned repetitions);

    /// Takes at most `--jobs` cases. For each it returns a measurement of every
    /// library in every mode, and one of fftrig's execution.
    std::vector<std::vector<measurement>> run(std::span<verify::sweep_case const> cases);

  private:
    struct entry;
    struct lane;

    void prepare(lane& l, std::optional<preparer>& helper) const;
    void time_first_plans(std::vector<lane>& lanes, std::size_t index) const;

    study_site site_;
    std::vector<library> libraries_;
    unsigned repetitions_;
    std::vector<std::optional<preparer>> preparers_;
};

} // namespace fftrig::bench
