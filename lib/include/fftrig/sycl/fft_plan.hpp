#pragma once

#include "fftrig/fft_plan.hpp"

#include <sycl/sycl.hpp>

#include <vector>

namespace fftrig::sycl {

using execute_options = basic_execute_options<void*>;

/// A plan may go while its work is queued. Its memory is then freed when a later plan goes.
class fft_plan : public fftrig::detail::basic_fft_plan {
  public:
    fft_plan() = default;
    /// Throws `bad_configuration`, also for a SYCL back end other than OpenCL and Level Zero.
    fft_plan(any_transform const& transform, ::sycl::context const& context,
             ::sycl::device const& device, plan_options const& options = {});

    /// Submits the transform on USM pointers, to a queue that may be out of order. In place, `in`
    /// and `out` are equal.
    ::sycl::event execute(::sycl::queue const& queue, void const* in, void* out,
                          execute_options const& options = {},
                          std::vector<::sycl::event> const& wait_for = {}) const;
};

} // namespace fftrig::sycl
