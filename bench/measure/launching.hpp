#pragma once

#include "bench/libraries/library.hpp"

#include <string_view>

namespace fftrig::bench {

/// How timed executions reach the device.
enum class launching {
    stream, ///< The host enqueues each.
    graph   ///< They are replayed from a CUDA graph, which leaves out the host's cost.
};

char const* to_string(launching how);
/// Throws `usage_error`.
launching parse_launching(std::string_view name);

/// The plan, with its executions launched in that way.
std::unique_ptr<contender> launched(launching how, std::unique_ptr<contender> plan,
                                    verify::device& dev);

} // namespace fftrig::bench
