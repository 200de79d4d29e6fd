#pragma once

#include "fftrig/cl/api.hpp"
#include "fftrig/tune/tuner.hpp"

namespace fftrig::cl {

/// Makes so many in-order queues, at least one, which retain the context. Throws `cl::error`.
tune::compute_device make_compute_device(cl_context context, cl_device_id device,
                                         std::size_t queues = 2);

} // namespace fftrig::cl

namespace fftrig::tune {

inline argument user_buffer(cl_mem memory, std::size_t bytes) {
    return {argument::kind::user_buffer, bytes, {}, memory, true};
}

} // namespace fftrig::tune
