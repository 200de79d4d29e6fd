#include "verify/device/compute_device.hpp"

#include "verify/device/opencl_device.hpp"
#include "verify/usage_error.hpp"

#include <fftrig/cl/tune.hpp>
#ifdef FFTRIG_HAS_CUDA
#include <fftrig/cuda/tune.hpp>
#endif

namespace fftrig::verify {

tune::compute_device compute_device_of(device& dev) {
    if (auto const* const opencl = dynamic_cast<opencl_device*>(&dev)) {
        return cl::make_compute_device(opencl->context(), opencl->id());
    }
#ifdef FFTRIG_HAS_CUDA
    if (dev.description().back_end() == "cuda") {
        return cuda::make_compute_device(nullptr); // Opening it made its context current.
    }
#endif
    throw usage_error(dev.description().id + ": the tuner runs on CUDA and OpenCL only");
}

tune::argument as_argument(buffer const& b, device const& dev) {
    return dev.description().back_end() == "opencl" ? tune::user_buffer(as_cl_mem(b), b.bytes)
                                                    : tune::user_buffer(b.native(), b.bytes);
}

} // namespace fftrig::verify
