#pragma once

#include "fftrig/tune/compute_interface.hpp"
#include "tune/counters.hpp"

namespace fftrig::tune {

/// Leads one candidate's profiling runs: one for each pass of the hardware counters, and a last one
/// without them, as counting slows kernels down.
class profiler {
  public:
    /// `start` may throw `no_counters`.
    explicit profiler(std::function<std::unique_ptr<counter_collection>()> const& start);

    /// Calls `run` until no run remains, and returns the profiles of the last.
    std::vector<kernel_profile> collect(std::function<void()> const& run);

    /// The current one included.
    [[nodiscard]] unsigned remaining_runs() const;
    /// For `run` to call with each kernel.
    kernel_profile profile(std::string const& kernel,
                           std::function<kernel_profile()> const& launch);

  private:
    void count(std::function<void()> const& run);
    /// Whether the run so far has profiled the kernels that every pass did.
    [[nodiscard]] bool is_like_the_passes() const;

    std::unique_ptr<counter_collection> collection_; ///< While passes remain.
    std::string why_no_counters_;
    std::vector<std::string> counted_kernels_;
    std::vector<counter_values> counted_;
    std::vector<kernel_profile> profiles_; ///< Of the current run.
};

} // namespace fftrig::tune
