#include "harness/cases/words.hpp"
#include "harness/device/catalogue.hpp"
#include "harness/tool/kernel_verbs.hpp"
#include "harness/tool/verbs.hpp"
#include "harness/usage_error.hpp"

#include <fftrig/describe.hpp>
#include <fftrig/layout.hpp>

#include <fmt/core.h>

namespace fftrig::verify {
namespace {

compile_target choose_target(describe_options const& options) {
    if (options.device_info.empty()) {
        return target_named(options.device, "");
    }
    device_info const info = read_device_info(options.device_info);
    return {info.to_string(), info};
}

/// The array as NumPy would show it: slowest axis first, and strides in bytes.
std::string array_text(side_layout const& side) {
    std::string shape;
    std::string strides;
    for (unsigned const axis : numpy_axes(side)) {
        char const* const comma = shape.empty() ? "" : ", ";
        shape += fmt::format("{}{}", comma, side.shape[axis]);
        strides += fmt::format("{}{}", comma, side.stride[axis] * side.element_size);
    }
    return fmt::format("{}[{}], byte strides [{}]", numpy_dtype(side), shape, strides);
}

void describe(configuration const& cfg, compile_target const& on) {
    std::string const passes = describe_passes(cfg, on.info);
    fmt::print("descriptor  {}\nNumPy       {}{}\ninput       {}\noutput      {}{}\n"
               "passes on {}:\n",
               cfg.to_string(), to_numpy(cfg).text,
               cfg.dir == direction::backward ? " with norm=\"forward\", which does not scale" : "",
               array_text(input_layout(cfg)), array_text(output_layout(cfg)),
               cfg.placement == placement::in_place ? ", in the input's buffer" : "", on.name);
    for (auto const line : split(passes, "\n")) {
        fmt::print("  {}\n", line);
    }
}

} // namespace

int run_describe(describe_options const& options) {
    std::vector<configuration> all;
    for (auto const& text : options.descriptors) {
        all.push_back(read_descriptor(text, fmt::format("descriptor {}", all.size() + 1)));
    }
    if (!options.array.shape.empty()) {
        all.push_back(from_numpy(options.array));
    }
    if (all.empty()) {
        throw usage_error("name a transform: a descriptor such as 'scfo64*1000', or e.g. "
                          "--shape 1000,64 --dtype complex64 --axes 1");
    }
    compile_target const on = choose_target(options);
    for (auto const& cfg : all) {
        fmt::print("{}", &cfg == all.data() ? "" : "\n");
        describe(cfg, on);
    }
    return exit_fine;
}

} // namespace fftrig::verify
