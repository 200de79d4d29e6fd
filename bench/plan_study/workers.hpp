#pragma once

// The study's worker processes: both ends of each conversation. Requests throw `worker_failure`.

#include "bench/measure/plan_time.hpp"
#include "bench/plan_study/modes.hpp"
#include "harness/process/worker.hpp"
#include "verify/check/outcome.hpp"

#include <filesystem>

namespace fftrig::bench {

/// Where the study runs.
struct study_site {
    std::string device_id;
    verify::seconds timeout;
    std::filesystem::path scratch; ///< A folder that goes when the study ends.
    device_type type;
};

/// Does what the timed processes must not: it verifies, and fills the caches that they read.
class preparer {
  public:
    explicit preparer(study_site const& site);

    /// Checks a plan of that mode. A stored mode writes its files to `folder` first. `jit` stands
    /// for every other mode.
    verify::outcome prepare(std::string const& library, plan_mode mode,
                            any_transform const& transform, std::string const& folder);
    /// Plans and verifies fftrig's transform at its full size, for `time_execution`.
    verify::outcome prepare_execution(any_transform const& transform);
    double time_execution();

  private:
    verify::worker worker_;
};

/// A new process with a context.
class cold_process {
  public:
    /// Without a home, every cache of fftrig and the drivers is off. With one, they are as they
    /// ship, and keep their files there.
    explicit cold_process(study_site const& site, std::filesystem::path const& home = {});

    /// Allocates the buffers of the transform that is timed next.
    void aim_at(any_transform const& transform);
    std::vector<plan_sample> time_plan(std::string const& library, plan_mode mode,
                                       std::string const& folder);
    /// From source to native binaries. The compiler has started before the time does.
    double time_compiling(std::vector<std::string> const& programs);

  private:
    verify::worker worker_;
};

/// Serves for ever if the role is one of the study's.
void serve_if_in_plan_study(std::string const& role, std::vector<library> const& built);

} // namespace fftrig::bench
