#pragma once

#include "fftrig/plan_options.hpp"
#include "runtime/blueprint.hpp"
#include "runtime/device.hpp"

#include <functional>

namespace fftrig {

/// How to name, and if need be make, a module of one kernel.
struct module_recipe {
    std::string name; ///< A function of everything that changes the code.
    std::string entry_point;
    kernel_needs needs;
    problem const* asker; ///< For listings and messages.
    std::function<std::string()> write_source;
    std::function<std::vector<generated_kernel>()> generated = {};
    bool has_callbacks = false;
};

/// The recipe refers to all its arguments. The problem is the one that asks.
module_recipe recipe_for(kernel const& k, blueprint const& whole, problem const& p,
                         device const& dev);

generated_kernel generated_from(kernel const& k, blueprint const& whole);

/// The key of something that belongs to the device's context.
jit_cache_key key_on(device const& dev, std::string name);

/// The kernels, ready to launch. Each comes from the cache's modules, its binaries, the disk caches
/// of the environment or else, if FFTRIG_JIT allows, the compiler. They are compiled side by side,
/// but only the calling thread asks the caches.
std::vector<kernel_handle> obtain_kernels(std::span<module_recipe const> recipes, device& dev,
                                          plan_options const& options);

/// Leaves the kernel in the caches with nothing more to compile, whatever FFTRIG_JIT says.
void compile_ahead(module_recipe const& recipe, device& dev, jit_cache* cache);

} // namespace fftrig
