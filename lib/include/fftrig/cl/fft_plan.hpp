#pragma once

#include "fftrig/cl/api.hpp"
#include "fftrig/fft_plan.hpp"

#include <vector>

namespace fftrig::cl {

/// A place in a `cl_mem`, or an SVM or USM pointer.
struct device_data {
    device_data() = default;
    device_data(std::nullptr_t) {}
    /// The offset is in bytes, and is a multiple of the size of an element.
    device_data(cl_mem buffer, std::size_t offset = 0) : buffer(buffer), offset(offset) {}
    device_data(void const* address) : address(address) {}

    cl_mem buffer = nullptr;
    std::size_t offset = 0;
    void const* address = nullptr;
};

using execute_options = basic_execute_options<device_data>;

/// A plan may go while its work is queued.
class fft_plan : public detail::basic_fft_plan {
  public:
    fft_plan() = default;
    /// The plan retains the context. Throws `bad_configuration` or `cl::error`.
    fft_plan(any_transform const& transform, cl_context context, cl_device_id device,
             plan_options const& options = {});

    /// Enqueues the transform after the events, in a queue that may be out of order. In place, `in`
    /// and `out` are equal. The caller releases the event that it returns.
    [[nodiscard]] cl_event execute(cl_command_queue queue, device_data in, device_data out,
                                   execute_options const& options = {},
                                   std::vector<cl_event> const& wait_for = {}) const;

    /// The same without events, which on some drivers cost more than a small transform.
    void enqueue(cl_command_queue queue, device_data in, device_data out,
                 execute_options const& options = {}) const;
};

} // namespace fftrig::cl
