#pragma once

#include "harness/device/device.hpp"

#include <string_view>

namespace fftrig::bench {

/// Where the data is when a timed execution starts.
enum class residency {
    warm, ///< Where the last execution left it: in the cache, as far as it fits.
    cold, ///< In device memory, and not in the cache.
    host  ///< In ordinary host memory, to which the result returns.
};

char const* to_string(residency where);
/// Throws `usage_error`.
residency parse_residency(std::string_view name);

/// Pushes everything out of the device's caches by reading other data. Writing would leave dirty
/// lines, and the next kernel would pay for them.
class cache_sweeper {
  public:
    explicit cache_sweeper(verify::device& dev);

    /// Enqueues one sweep.
    void operator()() const;

  private:
    verify::program program_;
    verify::buffer zeros_;
};

} // namespace fftrig::bench
