#pragma once

#include "harness/cases/numpy_spelling.hpp"
#include "harness/flags/sweep_options.hpp"

#include <string>
#include <vector>

// Each verb prints its result and returns the exit status, or throws `usage_error`.
namespace fftrig::verify {

int run_devices(bool as_json);

struct verify_options {
    sweep_options sweep;
    bool exact_buffers = false;
};

int run_verify(verify_options const& options);
/// The main function of the processes that `run_verify` starts.
[[noreturn]] void serve_verify();

struct describe_options {
    std::vector<std::string> descriptors;
    numpy_request array;
    std::string device;
    std::string device_info; ///< If given, no device is needed.
};

int run_describe(describe_options const& options);

} // namespace fftrig::verify
