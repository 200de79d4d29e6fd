#pragma once

#include "fftrig/bad_configuration.hpp"
#include "fftrig/jit_cache.hpp"
#include "fftrig/plan.hpp"
#include "fftrig/plan_options.hpp"
#include "fftrig/transform_spec.hpp"

#include <level_zero/ze_api.h>

#include <vector>

namespace fftrig {

/// `execute` appends to the plan's command list, regular or immediate.
using level_zero_plan = plan_unmanaged_event<ze_event_handle_t>;

/// Level Zero counts no references. So the plan must live for as long as its commands may run, and
/// the plan and the cache must go before the context. Throws `bad_configuration` or `ze::error`.
level_zero_plan make_plan(configuration const& cfg, ze_command_list_handle_t list,
                          ze_context_handle_t context, ze_device_handle_t device,
                          jit_cache* cache = nullptr);
level_zero_plan make_plan(configuration const& cfg, ze_command_list_handle_t list,
                          ze_context_handle_t context, ze_device_handle_t device,
                          plan_options const& options);

/// Puts the kernels of all these transforms into the cache, on all cores. With a null cache they
/// go to the disk cache alone.
void warm_cache(transform_list const& transforms, ze_context_handle_t context,
                ze_device_handle_t device, jit_cache* cache);
inline void warm_cache(std::vector<configuration> const& cfgs, ze_context_handle_t context,
                       ze_device_handle_t device, jit_cache* cache) {
    warm_cache(transform_list(cfgs), context, device, cache);
}

} // namespace fftrig
