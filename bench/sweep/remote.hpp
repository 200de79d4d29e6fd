#pragma once

// A race and a plan probe, each in a worker process: both ends of the conversation.

#include "bench/measure/peak_flops.hpp"
#include "bench/sweep/record.hpp"
#include "harness/process/worker.hpp"

#include <optional>

namespace fftrig::bench {

struct remote_options {
    std::string device_id;
    verify::seconds timeout;
    std::vector<std::string> benchmark_flags;
    timing_mode mode;
};

/// Runs one race after another in a worker. If a library brings the worker down, that library has
/// `failed`, and the others start again in a new worker.
class remote_race {
  public:
    explicit remote_race(remote_options options) : options_(std::move(options)) {}

    /// Plans and verifies. It fills in the outcomes.
    void prepare(case_record& record);
    /// Times the record that was prepared last. It fills in the samples and their conditions.
    void measure(case_record& record, std::size_t most_retries, bool with_energy);
    /// Empty after a failure, which does not stop a sweep.
    peak_flops measure_peak_flops();

  private:
    /// Starts a worker if there is none.
    verify::message ask(verify::message const& request);
    /// False if the failure leaves nothing to try again.
    bool blame(case_record& record, std::string const& cause);

    remote_options options_;
    std::optional<verify::worker> worker_;
};

/// A new process, for one cold plan.
class remote_probe {
  public:
    /// Returns once the process has its context. Failures are left for `measure` to report.
    remote_probe(remote_options const& options, any_transform const& transform);

    /// Fills in the plan times, or the reason why there are none.
    void measure(library_record& record);

  private:
    std::optional<verify::worker> worker_;
    std::string failure_;
};

/// The main function of these workers.
[[noreturn]] void serve_as(std::string const& role, std::vector<library> const& built);

} // namespace fftrig::bench
