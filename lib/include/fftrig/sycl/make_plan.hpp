#pragma once

#include "fftrig/bad_configuration.hpp"
#include "fftrig/jit_cache.hpp"
#include "fftrig/plan.hpp"
#include "fftrig/plan_options.hpp"
#include "fftrig/transform_spec.hpp"

#include <sycl/sycl.hpp>

namespace fftrig {

/// Runs on USM pointers, in a queue that may be in order or not. The last copy of a plan waits for
/// the plan's executions when it goes.
using sycl_plan = plan<::sycl::event>;

/// Throws `bad_configuration`, also for a SYCL back end other than OpenCL and Level Zero.
sycl_plan make_plan(configuration const& cfg, ::sycl::queue const& queue,
                    jit_cache* cache = nullptr);
sycl_plan make_plan(configuration const& cfg, ::sycl::queue const& queue,
                    ::sycl::context const& context, ::sycl::device const& device,
                    jit_cache* cache = nullptr);
sycl_plan make_plan(configuration const& cfg, ::sycl::queue const& queue,
                    plan_options const& options);

/// Puts the kernels of all these transforms into the cache, on all cores.
void warm_cache(transform_list const& transforms, ::sycl::queue const& queue, jit_cache* cache);
inline void warm_cache(std::vector<configuration> const& cfgs, ::sycl::queue const& queue,
                       jit_cache* cache) {
    warm_cache(transform_list(cfgs), queue, cache);
}

} // namespace fftrig
