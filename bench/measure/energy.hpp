#pragma once

#include <functional>
#include <optional>

namespace fftrig::bench {

/// The joules of one execution, from a counter that advances in steps. `run` does some executions,
/// waits for them, and returns how many. Empty if the counter cannot be read, or stands still.
std::optional<double> joules_per_execution(std::function<std::optional<double>()> const& counter,
                                           std::function<std::size_t()> const& run);

} // namespace fftrig::bench
