#pragma once

#include "fftrig/tune/compute_interface.hpp"
#include "runtime/device.hpp"

#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace fftrig::cuda {
struct counter_schedule;
}

namespace fftrig::tune {

/// Says why the driver gives no hardware counters. It is no fault of the candidate's.
class no_counters : public std::runtime_error {
  public:
    using runtime_error::runtime_error;
};

using counter_values = std::map<std::string, double>;

/// A chip counts only a few things at once, so the same work is run in several passes. Each
/// function may throw `no_counters`.
class counter_collection {
  public:
    static constexpr std::size_t most_ranges = 256;

    virtual ~counter_collection() = default;

    [[nodiscard]] virtual unsigned remaining_passes() const = 0;
    virtual void run_pass(std::function<void()> const& work) = 0;
    /// Within a pass, counts this part of the work. Every pass must have the same ranges.
    virtual void run_range(std::function<void()> const& work) = 0;
    /// Of each range, once no pass remains.
    virtual std::vector<counter_values> values() = 0;
};

class counter_source {
  public:
    /// Throws `no_counters`. Only one collection may live at a time.
    std::unique_ptr<counter_collection> collect(device const& dev, counter_names const& names);

  private:
    std::shared_ptr<cuda::counter_schedule> latest_; ///< The next candidate will want it too.
};

} // namespace fftrig::tune
