#pragma once

#include "fftrig/tune/compute_interface.hpp"

#include <cmath>
#include <functional>
#include <string>
#include <vector>

namespace fftrig::tune {

struct kernel {
    std::string name;   ///< Of its function, which in CUDA must be `extern "C"`.
    std::string source; ///< Kernels with the same source are compiled once.
    launch_size size = {};
    std::vector<std::string> arguments = {};
    /// On CUDA, the `extern __shared__` bytes that come before any `local_memory` argument.
    std::size_t dynamic_shared_bytes = 0;
};

/// The host's part of a computation. It may return with work still queued.
using launcher = std::function<void(compute_interface&)>;

/// The computation in one setting.
struct candidate {
    std::vector<kernel> kernels = {};
    launcher launch = {}; ///< If empty, each kernel runs once, in order.
};

/// Calls `run`, which returns once the device is idle, and then says what is wrong, or "".
using validator = std::function<std::string(compute_interface&, std::function<void()> const& run)>;

/// What to tune. Its functions are called on the thread that calls the tuner.
struct computation {
    tune::space space = {};
    /// The data on which candidates are validated, and timed offline.
    argument_map arguments = {};
    std::function<candidate(setting const&)> make_candidate = {};
    validator validate = {};
    /// Optional. Of the settings that it gives one name, a search tries only the first.
    std::function<std::string(setting const&)> identify = {};
};

/// A validator: the buffer must begin with these real numbers, each within the absolute tolerance.
template <typename T>
validator expect_values(std::string buffer, std::vector<T> expected, double tolerance = 0) {
    return [buffer = std::move(buffer), expected = std::move(expected),
            tolerance](compute_interface& device, std::function<void()> const& run) {
        run();
        std::vector<T> found(expected.size());
        device.download_buffer(buffer, found.data(), found.size() * sizeof(T));
        for (std::size_t i = 0; i < found.size(); ++i) {
            bool const is_close =
                found[i] == expected[i] ||
                std::abs(static_cast<long double>(found[i]) - expected[i]) <= tolerance;
            if (!is_close) {
                return buffer + '[' + std::to_string(i) + "] is " + std::to_string(found[i]) +
                       ", not " + std::to_string(expected[i]);
            }
        }
        return std::string();
    };
}

} // namespace fftrig::tune
