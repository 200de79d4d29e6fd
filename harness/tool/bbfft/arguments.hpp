#pragma once

#include <fftrig/configuration.hpp>
#include <fftrig/device_info.hpp>

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fftrig::compat {

/// A command line in bbfft's style.
struct arguments {
    std::string device;
    std::string format = "native";
    std::string device_info;
    std::vector<std::string> operands;
};

struct command {
    char const* name;
    char const* help;
    std::string_view flags; ///< Those of `d`, `f` and `i` that it takes.
    std::function<void(arguments const&)> run;
};

/// Returns the exit status: 0, or 2 after a message.
int run_command(command const& c, int argc, char** argv);

/// From `-i`, or else from `-d`.
device_info target_info(arguments const& given);

/// Needs at least one.
std::vector<configuration> read_descriptors(std::span<std::string const> descriptors);

} // namespace fftrig::compat
