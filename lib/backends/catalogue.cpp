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
        {"cuda", cuda::list_devices,
         [](void* context, void* /*id*/) -> std::shared_ptr<device> {
             return cuda::cuda_device::of(static_cast<CUcontext>(context));
         }},
#endif
#ifdef FFTRIG_HAS_OPENCL
        {"opencl", cl::list_devices,
         [](void* context, void* id) -> std::shared_ptr<device> {
             return std::make_shared<cl::opencl_device>(static_cast<cl_context>(context),
                                                        static_cast<cl_device_id>(id));
         }},
#endif
#ifdef FFTRIG_HAS_LEVEL_ZERO
        {"level-zero", ze::list_devices,
         [](void* context, void* id) -> std::shared_ptr<device> {
             return std::make_shared<ze::level_zero_device>(
                 static_cast<ze_context_handle_t>(context), static_cast<ze_device_handle_t>(id));
         }},
#endif
    };
}
