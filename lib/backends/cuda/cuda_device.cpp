#include "backends/cuda/cuda_device.hpp"

#include "backends/cuda/assembler.hpp"
#include "backends/cuda/hopper.hpp"
#include "codegen/ptx_printer.hpp"
#include "core/text.hpp"
#include "fftrig/cuda/device.hpp"
#include "fftrig/cuda/error.hpp"
#include "fftrig/cuda/online_compiler.hpp"

#include <array>

namespace fftrig {

using cuda::attribute;

namespace {

device_properties properties_of(CUcontext context) {
    CUdevice id = 0;
    FFTRIG_CU_CALL(cuCtxGetDevice(&id));
    unsigned long long context_id = 0; // Unlike the handle, it is never used twice.
    FFTRIG_CU_CALL(cuCtxGetId(context, &context_id));
    std::size_t memory = 0;
    FFTRIG_CU_CALL(cuDeviceTotalMem(&memory, id));
    return {get_device_info(id),
            get_device_id(id),
            context_id,
            memory,
            memory,
            true,
            get_device_id(id) == cuda::hopper ? cuda::saturating_bytes(id) : 0};
}

/// Releases something of a context, once the work that may use it has ended. If the context or the
/// whole driver has gone first, as at exit, it took the thing with it.
template <typename Release>
void release_in(CUcontext context, std::uint64_t context_id, Release release) {
    cuda::driver_functions const& cu = cuda::driver();
    unsigned long long id = 0;
    if (cu.cuCtxGetId(context, &id) == CUDA_SUCCESS && id == context_id &&
        cu.cuCtxPushCurrent(context) == CUDA_SUCCESS) {
        cu.cuCtxSynchronize();
        release(cu);
        cu.cuCtxPopCurrent(&context);
    }
}

} // namespace

device_info get_device_info(CUdevice device) {
    return {attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
            {attribute(device, CU_DEVICE_ATTRIBUTE_WARP_SIZE)},
            attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
            device_type::gpu,
            cuda::handover_cache_size(get_device_id(device))};
}

std::uint64_t get_device_id(CUdevice device) {
    return 10 * attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
           attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

namespace cuda {

cuda_device::cuda_device(CUcontext context)
    : context_(context), properties_(properties_of(context)) {}

dialect const& cuda_device::language() const {
    return dialect_for_cuda(properties_.device_id);
}

shared_handle<module_handle_t> cuda_device::build(std::string const& source) {
    return load(build_binary(source, {}), module_format::native);
}

std::string cuda_device::architecture() const {
    return architecture_name(properties_.device_id);
}

std::string cuda_device::toolchain() const {
    return concat("CUDA ", CUDA_VERSION, ", ", driver_version());
}

std::vector<std::uint8_t> cuda_device::build_binary(std::string const& source,
                                                    std::span<generated_kernel const> /*kernels*/) {
    if (is_ptx(source)) {
        try {
            std::vector<char> const image = assemble(source, context_).image;
            return {image.begin(), image.end()};
        } catch (error const& failure) {
            // A container may lack the driver's assembler, and a user may turn it off.
            if (failure.status_code() != CUDA_ERROR_JIT_COMPILER_NOT_FOUND &&
                failure.status_code() != CUDA_ERROR_JIT_COMPILATION_DISABLED) {
                throw;
            }
        }
    }
    return compile_to_native(source, properties_.device_id);
}

shared_handle<module_handle_t> cuda_device::load(std::span<std::uint8_t const> binary,
                                                 module_format format) {
    CUmodule mod = build_kernel_bundle(binary.data(), binary.size(), format, context_, 0);
    return {reinterpret_cast<module_handle_t>(mod),
            [mod, context = context_, id = properties_.context_id](module_handle_t) {
                release_in(context, id, [&](auto const& cu) { cu.cuModuleUnload(mod); });
            }};
}

kernel_handle cuda_device::find_kernel(shared_handle<module_handle_t> const& mod,
                                       std::string const& name, std::uint64_t local_bytes) {
    CUfunction function = create_kernel(reinterpret_cast<CUmodule>(mod.get()), name);
    FFTRIG_CU_CALL(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                      static_cast<int>(local_bytes)));
    if (properties_.device_id == hopper) {
        leave_room_for_cache(function, local_bytes);
    }
    return {function, [mod](void*) {}};
}

device_memory cuda_device::allocate(std::size_t bytes) {
    CUdeviceptr address = 0;
    CUresult const status = driver().cuMemAlloc(&address, bytes);
    if (status == CUDA_ERROR_OUT_OF_MEMORY) {
        return {};
    }
    check(status, "cuMemAlloc");
    return own(address);
}

device_memory cuda_device::own(CUdeviceptr address) const {
    return {{reinterpret_cast<void*>(address)},
            [address, context = context_, id = properties_.context_id](device_pointer) {
                release_in(context, id, [&](auto const& cu) { cu.cuMemFree(address); });
            }};
}

CUstream cuda_device::own_stream() {
    if (!own_stream_) {
        CUstream stream = nullptr;
        FFTRIG_CU_CALL(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
        own_stream_ = {stream, driver().cuStreamDestroy};
    }
    return own_stream_.get();
}

void cuda_device::upload(device_pointer to, std::span<std::byte const> bytes) {
    FFTRIG_CU_CALL(cuMemcpyHtoDAsync(reinterpret_cast<CUdeviceptr>(to.value), bytes.data(),
                                     bytes.size(), own_stream()));
    FFTRIG_CU_CALL(cuStreamSynchronize(own_stream()));
}

void cuda_device::run_now(launch const& work) {
    enqueue(own_stream(), work);
    FFTRIG_CU_CALL(cuStreamSynchronize(own_stream()));
}

CUcontext context_of(CUstream stream) {
    CUcontext context = nullptr;
    if (stream != nullptr && stream != CU_STREAM_LEGACY && stream != CU_STREAM_PER_THREAD) {
        FFTRIG_CU_CALL(cuStreamGetCtx(stream, &context));
        return context;
    }
    FFTRIG_CU_CALL(cuCtxGetCurrent(&context));
    if (context == nullptr) {
        // As in the CUDA runtime, it is then held until the process ends.
        CUdevice first = 0;
        FFTRIG_CU_CALL(cuDeviceGet(&first, 0));
        FFTRIG_CU_CALL(cuDevicePrimaryCtxRetain(&context, first));
    }
    return context;
}

void enqueue(CUstream stream, launch const& work) {
    static_assert(offsetof(device_pointer, value) == 0, "a pointer passes for its address");
    std::array<void*, max_kernel_arguments> arguments{};
    std::size_t count = 0;
    work.for_each_argument([&](auto const& argument) {
        arguments.at(count++) = const_cast<void*>(static_cast<void const*>(&argument));
    });
    auto const grid = [&](std::size_t i) { return static_cast<unsigned>(work.grid()[i]); };
    auto const block = [&](std::size_t i) { return static_cast<unsigned>(work.block()[i]); };
    check(driver().cuLaunchKernel(
              static_cast<CUfunction>(work.kernel), grid(0), grid(1), grid(2), block(0), block(1),
              block(2), static_cast<unsigned>(work.local_bytes), stream, arguments.data(), nullptr),
          "cuLaunchKernel");
}

} // namespace cuda

} // namespace fftrig
