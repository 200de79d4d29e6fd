#include "verify/device/compute_device.hpp"

#include "verify/device/opencl_device.hpp"

#include <fftrig/cl/tune.hpp>
#ifdef FFTRIG_HAS_CUDA
#include <fftrig/cuda/tune.hpp>
#endif
#ifdef FFTRIG_HAS_LEVEL_ZERO
#include "verify/device/level_zero_device.hpp"

#include <fftrig/ze/tune.hpp>
#endif

namespace fftrig::verify {

tune::compute_device compute_device_of(device& dev) {
#ifdef FFTRIG_HAS_LEVEL_ZERO
    if (auto const* const level_zero = dynamic_cast<level_zero_device*>(&dev)) {
        return ze::make_compute_device(level_zero->context(), level_zero->id());
    }
#endif
#ifdef FFTRIG_HAS_CUDA
    if (dev.description().back_end() == "cuda") {
        return cuda::make_compute_device(nullptr); // Opening it made its context current.
    }
#endif
    auto const& opencl = dynamic_cast<opencl_device&>(dev);
    return cl::make_compute_device(opencl.context(), opencl.id());
}

tune::argument as_argument(buffer const& b, device const& dev) {
    return dev.description().back_end() == "opencl" ? tune::user_buffer(as_cl_mem(b), b.bytes)
                                                    : tune::user_buffer(b.native(), b.bytes);
}

} // namespace fftrig::verify
