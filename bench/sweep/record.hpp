#pragma once

#include "bench/measure/conditions.hpp"
#include "bench/measure/google_benchmark.hpp"
#include "bench/measure/plan_time.hpp"

#include <optional>
#include <string>
#include <vector>

namespace fftrig::bench {

struct library_record {
    library const* entrant;
    verify::outcome outcome = {};
    std::optional<plan_times> planning = {};
    std::optional<double> energy_j = {};

    [[nodiscard]] bool is_faulty() const { return outcome.is_faulty(); }
};

/// All that a sweep learnt about one case.
struct case_record {
    verify::sweep_case subject;
    std::vector<library_record> libraries = {};
    std::vector<sample> samples = {};
    conditions surroundings = {};
    std::size_t retries = 0;

    [[nodiscard]] std::vector<sample> samples_of(std::string const& starter) const {
        std::vector<sample> found = samples;
        std::erase_if(found, [&](sample const& s) { return s.starter != starter; });
        return found;
    }
};

} // namespace fftrig::bench
