#pragma once

#include "fftrig/bad_configuration.hpp"
#include "fftrig/detail/plan_handle.hpp"
#include "fftrig/jit_cache.hpp"
#include "fftrig/plan_options.hpp"
#include "fftrig/transform_spec.hpp"

#include <cuda.h>

#include <vector>

namespace fftrig {

namespace detail {

class cuda_plan_state : public plan_state {
  public:
    virtual void execute(void const* in, void* out) = 0;
};

} // namespace detail

/// Runs on device pointers, in the order of its stream. `execute` never waits for that stream, so
/// a graph can capture it.
class cuda_plan : public detail::plan_handle<detail::cuda_plan_state> {
  public:
    using plan_handle::plan_handle;

    void execute(void const* in, void* out) { state().execute(in, out); }
    void execute(void* inout) { execute(inout, inout); }
};

/// The plan belongs to the stream's context. For a default stream that is the current context, or
/// else the primary context of device 0. Throws `bad_configuration` or `cuda::error`.
cuda_plan make_plan(configuration const& cfg, CUstream stream, jit_cache* cache = nullptr);
cuda_plan make_plan(configuration const& cfg, CUstream stream, plan_options const& options);

/// Puts the kernels of all these transforms into the cache, on all cores. With a null cache they
/// go to the disk cache alone. Throws as `make_plan` does, once the other kernels are stored.
void warm_cache(transform_list const& transforms, CUstream stream, jit_cache* cache);
inline void warm_cache(std::vector<configuration> const& cfgs, CUstream stream, jit_cache* cache) {
    warm_cache(transform_list(cfgs), stream, cache);
}

} // namespace fftrig
