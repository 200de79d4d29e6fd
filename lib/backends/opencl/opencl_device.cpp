#include "backends/opencl/opencl_device.hpp"

#include "backends/opencl/query.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "fftrig/cl/device.hpp"
#include "fftrig/cl/online_compiler.hpp"

namespace fftrig::cl {

namespace {

device_properties properties_of(cl_context context, cl_device_id id) {
    // A program is built for one device of one context. It retains that context, so the address
    // cannot come to mean another while a cache holds the program.
    std::uint64_t const context_id = stable_hash(concat(reinterpret_cast<std::uintptr_t>(context),
                                                        ' ', reinterpret_cast<std::uintptr_t>(id)));
    return {get_device_info(id),
            get_device_id(id),
            context_id,
            query<cl_ulong>(clGetDeviceInfo, id, CL_DEVICE_GLOBAL_MEM_SIZE),
            query<cl_ulong>(clGetDeviceInfo, id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
            query<cl_device_fp_config>(clGetDeviceInfo, id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0};
}

shared_handle<module_handle_t> own_module(cl_program program) {
    return {reinterpret_cast<module_handle_t>(program),
            [program](module_handle_t) { clReleaseProgram(program); }};
}

class argument_setter {
  public:
    explicit argument_setter(cl_kernel kernel) : kernel_(kernel) {}

    void operator()(device_pointer p) {
        if (p.is_buffer_object || p.value == nullptr) {
            (*this)(p.value);
        } else {
            check(clSetKernelArgSVMPointer(kernel_, next_++, p.value),
                  "passing a pointer as SVM (a cl_mem must not be cast to void*)");
        }
    }

    template <typename T>
    void operator()(T const& value) {
        FFTRIG_CL_CHECK(clSetKernelArg(kernel_, next_++, sizeof(T), &value));
    }

  private:
    cl_kernel kernel_;
    cl_uint next_ = 0;
};

} // namespace

opencl_device::opencl_device(cl_context context, cl_device_id id)
    : context_(context), id_(id), properties_(properties_of(context, id)) {}

shared_handle<module_handle_t> opencl_device::build(std::string const& source) {
    // PoCL counts its warnings, such as those on wide vectors, on the user's stderr.
    return own_module(build_kernel_bundle(source, context_, id_, {"-w"}));
}

/// Binaries are only promised to work with the driver that made them.
std::string opencl_device::architecture() const {
    return concat(query_text(clGetDeviceInfo, id_, CL_DEVICE_NAME), ", driver ",
                  query_text(clGetDeviceInfo, id_, CL_DRIVER_VERSION));
}

std::string opencl_device::toolchain() const {
    return query_text(clGetPlatformInfo,
                      query<cl_platform_id>(clGetDeviceInfo, id_, CL_DEVICE_PLATFORM),
                      CL_PLATFORM_VERSION);
}

bool opencl_device::compiles_at_launch() const {
    return toolchain().find("PoCL") != std::string::npos;
}

std::vector<std::uint8_t> opencl_device::build_binary(std::string const& source,
                                                      std::span<generated_kernel const> kernels) {
    auto const mod = build(source);
    if (compiles_at_launch()) {
        // PoCL compiles one form of a kernel for grids below this size and one for the rest, each
        // at its first launch. A binary holds the forms that have run.
        constexpr std::uint64_t large_grid = 65536;
        for (generated_kernel const& k : kernels) {
            if (k.threads == 1) {
                kernel_handle const ready = find_kernel(mod, k.name, 0);
                run_now({ready.get(), 1, 1, 0, {}});
                run_now({ready.get(), large_grid + 1, 1, 0, {}});
            }
        }
    }
    return get_native_binary(reinterpret_cast<cl_program>(mod.get()), id_);
}

shared_handle<module_handle_t> opencl_device::load(std::span<std::uint8_t const> binary,
                                                   module_format format) {
    return own_module(build_kernel_bundle(binary.data(), binary.size(), format, context_, id_));
}

bool opencl_device::can_run(module_handle_t mod) const {
    return query<cl_context>(clGetProgramInfo, reinterpret_cast<cl_program>(mod),
                             CL_PROGRAM_CONTEXT) == context_;
}

kernel_handle opencl_device::find_kernel(shared_handle<module_handle_t> const& mod,
                                         std::string const& name, std::uint64_t /*local_bytes*/) {
    cl_kernel kernel = create_kernel(reinterpret_cast<cl_program>(mod.get()), name);
    return {kernel, [kernel](void*) { clReleaseKernel(kernel); }};
}

device_memory opencl_device::allocate(std::size_t bytes) {
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(context_, CL_MEM_READ_WRITE, bytes, nullptr, &status);
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES) {
        return {};
    }
    check(status, "clCreateBuffer");
    return {{buffer, true}, [buffer](device_pointer) { clReleaseMemObject(buffer); }};
}

cl_command_queue opencl_device::own_queue() {
    if (!own_queue_) {
        cl_int status = CL_SUCCESS;
        cl_command_queue queue = clCreateCommandQueue(context_, id_, 0, &status);
        check(status, "clCreateCommandQueue");
        own_queue_ = {queue, clReleaseCommandQueue};
    }
    return own_queue_.get();
}

void opencl_device::upload(device_pointer to, std::span<std::byte const> bytes) {
    FFTRIG_CL_CHECK(clEnqueueWriteBuffer(own_queue(), static_cast<cl_mem>(to.value), CL_TRUE, 0,
                                         bytes.size(), bytes.data(), 0, nullptr, nullptr));
    FFTRIG_CL_CHECK(clFinish(own_queue()));
}

void opencl_device::run_now(launch const& work) {
    clReleaseEvent(enqueue(own_queue(), work, {}));
    FFTRIG_CL_CHECK(clFinish(own_queue()));
}

cl_event enqueue(cl_command_queue queue, launch const& work, std::span<cl_event const> wait_for) {
    auto* const kernel = static_cast<cl_kernel>(work.kernel);
    work.for_each_argument(argument_setter(kernel));

    std::array<std::size_t, 3> local{};
    std::array<std::size_t, 3> global{};
    for (std::size_t i = 0; i < local.size(); ++i) {
        local[i] = work.block()[i];
        global[i] = work.grid()[i] * local[i];
    }
    cl_event done = nullptr;
    FFTRIG_CL_CHECK(clEnqueueNDRangeKernel(queue, kernel, 3, nullptr, global.data(), local.data(),
                                           static_cast<cl_uint>(wait_for.size()),
                                           wait_for.empty() ? nullptr : wait_for.data(), &done));
    return done;
}

} // namespace fftrig::cl
