#pragma once

#include "harness/cases/selection.hpp"

#include <fftrig/aot_bundle.hpp>
#include <fftrig/device_info.hpp>

#include <functional>
#include <string>
#include <vector>

// The verbs that deal in kernels. Each returns the exit status, or throws.
namespace fftrig::verify {

/// What `--device` names: a device that is here, a CUDA architecture or a type of Intel GPU.
struct compile_target {
    std::string name;
    device_info info;
    std::function<aot_binary(std::vector<any_transform> const&)> compile = {};
};

/// `info_text`, unless it is empty, gives an architecture's limits.
compile_target target_named(std::string const& name, std::string const& info_text);

struct generate_options {
    selection cases;
    std::string device; ///< An id or an architecture.
    std::string device_info;
    std::string language = "opencl";
    std::string out; ///< Empty for standard output.
};

int run_generate(generate_options const& options);

struct aot_options {
    selection cases;
    std::vector<std::string> devices; ///< Ids or architectures.
    std::string device_info;
    std::string out;
};

int run_aot(aot_options const& options);

struct cache_options {
    std::string action = "show";
    std::string folder; ///< Empty for FFTRIG_CACHE_DIR, or else the default.
    selection cases;
    std::string device;
};

int run_cache(cache_options const& options);

/// The transforms, and each again with placement `either`, which a descriptor cannot spell but a
/// `configuration` has by default. Most often the two share their kernels.
std::vector<any_transform> transforms_to_compile(selection const& cases);

} // namespace fftrig::verify
