#include "harness/cases/words.hpp"
#include "harness/device/catalogue.hpp"
#include "harness/tool/kernel_verbs.hpp"
#include "harness/tool/verbs.hpp"
#include "harness/usage_error.hpp"

#include <fftrig/describe.hpp>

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
std::string array_text(problem const& p, storage const& array) {
    std::string shape;
    std::string strides;
    for (std::size_t const axis : numpy_axes(p)) {
        char const* const comma = shape.empty() ? "" : ", ";
        shape += fmt::format("{}{}", comma, array.axes[axis].extent);
        strides +=
            fmt::format("{}{}", comma,
                        array.axes[axis].stride * static_cast<std::int64_t>(array.element.bytes()));
    }
    return fmt::format("{}[{}], byte strides [{}]{}", numpy_dtype(array.element), shape, strides,
                       array.element.is_split ? ", in two arrays" : "");
}

void describe(any_transform const& transform, compile_target const& on) {
    problem const& p = transform.get();
    std::string const passes = describe_passes(transform, on.info);
    fmt::print("descriptor  {}\nNumPy       {}{}\ninput       {}\n{}output      {}{}\n"
               "passes on {}:\n",
               transform.to_string(), to_numpy(p).text,
               p.sign > 0 && !p.weighs_ends ? " with norm=\"forward\", which does not scale" : "",
               array_text(p, storage_of(p, side::in)),
               p.has_filter() ? "filter      " + array_text(p, filter_storage(p)) + '\n' : "",
               array_text(p, storage_of(p, side::out)),
               p.placement == placement::in_place ? ", in the input's buffer" : "", on.name);
    for (auto const line : split(passes, "\n")) {
        fmt::print("  {}\n", line);
    }
}

} // namespace

int run_describe(describe_options const& options) {
    std::vector<any_transform> all;
    all.reserve(options.descriptors.size());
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
    for (auto const& transform : all) {
        fmt::print("{}", &transform == all.data() ? "" : "\n");
        describe(transform, on);
    }
    return exit_fine;
}

} // namespace fftrig::verify
