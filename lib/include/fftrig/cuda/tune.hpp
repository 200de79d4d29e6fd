#pragma once

#include "fftrig/tune/tuner.hpp"

#include <cuda.h>

namespace fftrig::cuda {

/// Makes so many streams, at least one, in a context that must outlive them. A null context means
/// the current one or, with none, the primary one of device 0. Throws `cuda::error`.
tune::compute_device make_compute_device(CUcontext context, std::size_t queues = 2);

} // namespace fftrig::cuda
