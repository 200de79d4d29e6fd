#include "backends/catalogue.hpp"

#ifdef FFTRIG_HAS_CUDA
#include "backends/cuda/cuda_device.hpp"
#endif
#ifdef FFTRIG_HAS_OPENCL
#include "backends/opencl/opencl_device.hpp"
#endif
#ifdef FFTRIG_HAS_LEVEL_ZERO
#include "backends/level_zero/level_zero_device.hpp"
#endif

std::vector<fftrig::back_end> fftrig::back_ends() {
    return {
#ifdef FFTRIG_HAS_CUDA
        {"cuda", cuda::list_devices},
#endif
#ifdef FFTRIG_HAS_OPENCL
        {"opencl", cl::list_devices},
#endif
#ifdef FFTRIG_HAS_LEVEL_ZERO
        {"level-zero", ze::list_devices},
#endif
    };
}
