#include "harness/tool/bbfft/arguments.hpp"

#include "harness/usage_error.hpp"

#include <fftrig/layout.hpp>
#include <fftrig/parser.hpp>
#include <fftrig/ze/offline_compiler.hpp>

#include <algorithm>
#include <array>
#include <iostream>
#include <optional>

namespace fftrig::compat {
namespace {

using verify::usage_error;

struct flag {
    std::string_view short_name;
    std::string_view long_name;
    std::string arguments::*value;
};

constexpr std::array all_flags{flag{"-d", "--device", &arguments::device},
                               flag{"-f", "--format", &arguments::format},
                               flag{"-i", "--device_info", &arguments::device_info}};

/// Empty if help is asked for.
std::optional<arguments> parse(std::vector<std::string> const& words, std::string_view taken) {
    arguments given;
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (*word == "-h" || *word == "--help") {
            return std::nullopt;
        }
        if (!word->starts_with('-')) {
            given.operands.push_back(*word);
            continue;
        }
        auto const* const found = std::find_if(all_flags.begin(), all_flags.end(), [&](flag f) {
            return *word == f.short_name || *word == f.long_name;
        });
        if (found == all_flags.end() || taken.find(found->short_name[1]) == std::string::npos) {
            throw usage_error("'" + *word + "' is not an option; see --help");
        }
        if (word + 1 == words.end()) {
            throw usage_error(*word + " needs a value");
        }
        given.*found->value = *++word;
    }
    return given;
}

} // namespace

int run_command(command const& c, int argc, char** argv) {
    try {
        if (auto const given = parse({argv + 1, argv + argc}, c.flags)) {
            c.run(*given);
        } else {
            std::cout << c.help;
        }
        if (!std::cout.flush()) {
            throw usage_error("standard output cannot be written");
        }
        return verify::exit_fine;
    } catch (std::exception const& error) {
        std::cerr << c.name << ": " << error.what() << '\n';
        return verify::exit_usage;
    }
}

device_info target_info(arguments const& given) {
    if (!given.device_info.empty()) {
        return parse_device_info(given.device_info);
    }
    if (auto const built_in = ze::architecture_info(given.device)) {
        return *built_in;
    }
    throw usage_error((given.device.empty() ? "no device is named"
                                            : "the limits of '" + given.device + "' are unknown") +
                      "; give -d pvc, or -i with a line from bbfft-device-info");
}

std::vector<configuration> read_descriptors(std::span<std::string const> descriptors) {
    if (descriptors.empty()) {
        throw usage_error("a descriptor is missing; write e.g. 'scfi16*1000'");
    }
    std::vector<configuration> cfgs;
    for (std::string const& descriptor : descriptors) {
        cfgs.push_back(parse_fft_descriptor(descriptor));
        validate(cfgs.back());
        // A program for bbfft fills in a configuration that has no placement.
        cfgs.emplace_back(cfgs.back()).placement = placement::either;
    }
    return cfgs;
}

} // namespace fftrig::compat
