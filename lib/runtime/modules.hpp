#pragma once

#include "fftrig/plan_options.hpp"
#include "planner/kernel.hpp"
#include "runtime/device.hpp"

#include <functional>

namespace fftrig {

/// How to name, and if need be make, a module of one kernel.
struct module_recipe {
    std::string name; ///< A function of everything that changes the code.
    std::string entry_point;
    std::uint64_t local_bytes;
    std::string descriptor; ///< Of the transform that needs it, for messages.
    std::function<std::string()> write_source;
    std::vector<generated_kernel> generated = {};
};

/// The recipe refers to the kernel.
module_recipe recipe_for(kernel const& k, std::string descriptor, device const& dev);

/// The key of something that belongs to the device's context.
jit_cache_key key_on(device const& dev, std::string name);

/// The kernel, ready to launch. It comes from the cache's modules, its binaries, the disk caches of
/// the environment or else, if FFTRIG_JIT allows, the compiler.
kernel_handle obtain_kernel(module_recipe const& recipe, device& dev, plan_options const& options);

/// Leaves the kernel in the caches with nothing more to compile, whatever FFTRIG_JIT says.
void compile_ahead(module_recipe const& recipe, device& dev, jit_cache* cache);

} // namespace fftrig
