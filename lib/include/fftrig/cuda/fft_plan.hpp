#pragma once

#include "fftrig/fft_plan.hpp"

#include <cuda.h>

namespace fftrig::cuda {

using execute_options = basic_execute_options<void*>;

/// A plan may go while its work is queued, and a graph that has captured it keeps what it needs.
class fft_plan : public detail::basic_fft_plan {
  public:
    fft_plan() = default;
    /// A null context means the current one or, with none, the primary one of device 0. Throws
    /// `bad_configuration` or `cuda::error`.
    explicit fft_plan(any_transform const& transform, CUcontext context = nullptr,
                      plan_options const& options = {});

    /// Enqueues the transform. In place, `in` and `out` are equal.
    void execute(CUstream stream, void const* in, void* out,
                 execute_options const& options = {}) const;
};

} // namespace fftrig::cuda
