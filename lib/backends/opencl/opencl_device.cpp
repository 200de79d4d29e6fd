#include "backends/opencl/opencl_device.hpp"

#include "backends/opencl/opencl_queue.hpp"
#include "backends/opencl/query.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "fftrig/cl/device.hpp"
#include "fftrig/cl/online_compiler.hpp"

#include <cstdlib>
#include <mutex>

namespace fftrig::cl {

namespace {

device_properties properties_of(cl_context context, cl_device_id id) {
    // A program is built for one device of one context. It retains that context, so the address
    // cannot come to mean another while a cache holds the program.
    return {{get_device_info(id)},
            get_device_id(id),
            context_id_of(context, id),
            query<cl_ulong>(clGetDeviceInfo, id, CL_DEVICE_GLOBAL_MEM_SIZE),
            query<cl_ulong>(clGetDeviceInfo, id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
            query<cl_device_fp_config>(clGetDeviceInfo, id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0};
}

shared_module own_module(cl_program program) {
    return {reinterpret_cast<module_handle_t>(program),
            [program](module_handle_t) { clReleaseProgram(program); }};
}

template <typename T>
T about(void* kernel, cl_device_id id, cl_kernel_work_group_info what) {
    return query<T>(clGetKernelWorkGroupInfo, static_cast<opencl_kernel*>(kernel)->native.get(), id,
                    what);
}

} // namespace

opencl_device::opencl_device(cl_context context, cl_device_id id)
    : id_(id), properties_(properties_of(context, id)) {
    FFTRIG_CL_CHECK(clRetainContext(context));
    context_ = {context, clReleaseContext};
}

shared_module opencl_device::build(std::string const& source) {
    // Oclgrind crashes if two threads build at once.
    static std::mutex one_build;
    std::unique_lock turn(one_build, std::defer_lock);
    if (toolchain().find("Oclgrind") != std::string::npos) {
        turn.lock();
    }
    // PoCL counts its warnings, such as those on wide vectors, on the user's stderr.
    bool const silences_itself = source.find(strict_pointers) != std::string::npos;
    return own_module(
        build_kernel_bundle(source, context_.get(), id_, {silences_itself ? "" : "-w"}));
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

/// PoCL unpacks a binary into a folder that the binary names. With its own cache off, releasing a
/// module removes that folder, and every other module from the binary aborts at its first launch.
bool opencl_device::can_share_binaries() const {
    char const* const own_cache = std::getenv("POCL_KERNEL_CACHE");
    return own_cache == nullptr || own_cache[0] == '1' ||
           toolchain().find("PoCL") == std::string::npos;
}

std::vector<std::uint8_t> opencl_device::build_binary(std::string const& source,
                                                      std::span<generated_kernel const> kernels) {
    auto const mod = build(source);
    if (toolchain().find("PoCL") != std::string::npos) {
        // PoCL compiles one form of a kernel for grids below this size and one for the rest, each
        // at its first launch. A binary holds the forms that have run.
        constexpr std::uint64_t large_grid = 65536;
        for (generated_kernel const& k : kernels) {
            if (k.threads == 1) {
                kernel_handle const ready = find_kernel(mod, k.name, {});
                std::unique_ptr<queue> const own = make_queue(false);
                for (std::uint64_t const groups : {std::uint64_t{1}, large_grid + 1}) {
                    own->start({ready.get(), {groups, 1, 1}, {1, 1, 1}, 0, k.idle_arguments});
                    own->finish();
                }
            }
        }
    }
    return get_native_binary(reinterpret_cast<cl_program>(mod.get()), id_);
}

shared_module opencl_device::load(std::span<std::uint8_t const> binary, module_format format) {
    return own_module(
        build_kernel_bundle(binary.data(), binary.size(), format, context_.get(), id_));
}

bool opencl_device::can_run(module_handle_t mod) const {
    return query<cl_context>(clGetProgramInfo, reinterpret_cast<cl_program>(mod),
                             CL_PROGRAM_CONTEXT) == context_.get();
}

kernel_handle opencl_device::find_kernel(shared_module const& mod, std::string const& name,
                                         kernel_needs needs) {
    auto const kernel = std::make_shared<opencl_kernel>();
    kernel->native = {create_kernel(reinterpret_cast<cl_program>(mod.get()), name),
                      clReleaseKernel};
    kernel->argument_count =
        query<cl_uint>(clGetKernelInfo, kernel->native.get(), CL_KERNEL_NUM_ARGS);
    kernel->is_checked = needs.threads > 0;
    if (kernel->is_checked) {
        auto const threads = about<std::size_t>(kernel.get(), id_, CL_KERNEL_WORK_GROUP_SIZE);
        u64 const bytes = about<cl_ulong>(kernel.get(), id_, CL_KERNEL_LOCAL_MEM_SIZE);
        require_fit(needs, threads, bytes, properties_.info);
    }
    return kernel;
}

kernel_resources opencl_device::resources_of(launch const& work) const {
    return {about<cl_ulong>(work.kernel, id_, CL_KERNEL_LOCAL_MEM_SIZE),
            about<cl_ulong>(work.kernel, id_, CL_KERNEL_PRIVATE_MEM_SIZE),
            about<std::size_t>(work.kernel, id_, CL_KERNEL_WORK_GROUP_SIZE)};
}

device_memory opencl_device::allocate(std::size_t bytes, memory_kind kind) {
    if (kind == memory_kind::unified) {
        return allocate_unified(bytes);
    }
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(context_.get(), CL_MEM_READ_WRITE, bytes, nullptr, &status);
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES) {
        return {};
    }
    check(status, "clCreateBuffer");
    return {{buffer, true}, [buffer](device_pointer) { clReleaseMemObject(buffer); }};
}

device_memory opencl_device::allocate_unified(std::size_t bytes) {
    cl_device_svm_capabilities svm = 0; // OpenCL 1.2 does not know the question.
    clGetDeviceInfo(id_, CL_DEVICE_SVM_CAPABILITIES, sizeof(svm), &svm, nullptr);
    if ((svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) == 0) {
        throw error("a unified buffer needs fine-grained SVM, which the device lacks",
                    CL_INVALID_OPERATION);
    }
    void* const address =
        clSVMAlloc(context_.get(), CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, bytes, 0);
    if (address == nullptr) {
        return {};
    }
    return {{address},
            [context = context_](device_pointer p) { clSVMFree(context.get(), p.value); }};
}

region opencl_device::locate(device_pointer p, std::uint64_t needed) const {
    if (!p.is_buffer_object) {
        return device::locate(p, needed);
    }
    auto* const buffer = static_cast<cl_mem>(p.value);
    auto const size = query<std::size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE);
    auto* const parent = query<cl_mem>(clGetMemObjectInfo, buffer, CL_MEM_ASSOCIATED_MEMOBJECT);
    return {parent != nullptr ? parent : buffer,
            p.offset + query<std::size_t>(clGetMemObjectInfo, buffer, CL_MEM_OFFSET),
            size - std::min(size, p.offset),
            query<cl_context>(clGetMemObjectInfo, buffer, CL_MEM_CONTEXT) != context_.get()};
}

std::unique_ptr<queue> opencl_device::make_queue(bool /*follows_default_stream*/) {
    cl_int status = CL_SUCCESS;
    cl_command_queue made =
        clCreateCommandQueue(context_.get(), id_, CL_QUEUE_PROFILING_ENABLE, &status);
    check(status, "clCreateCommandQueue");
    return std::make_unique<opencl_queue>(*this, shared_handle(made, [](cl_command_queue q) {
        clFinish(q);
        clReleaseCommandQueue(q);
    }));
}

std::unique_ptr<queue> opencl_device::borrow_queue(void* native) {
    auto borrowed = std::make_unique<opencl_queue>(*this, static_cast<cl_command_queue>(native),
                                                   std::vector<cl_event>());
    borrowed->spare_events();
    return borrowed;
}

void opencl_device::wait_for(void* native_event) {
    auto* const pending = static_cast<cl_event>(native_event);
    FFTRIG_CL_CHECK(clWaitForEvents(1, &pending));
}

std::vector<listed_device> list_devices() {
    // Both functions report "none" as an error.
    auto const all_of = []<typename Handle>(Handle, auto get, auto... subject) {
        cl_uint count = 0;
        std::vector<Handle> all(get(subject..., 0, nullptr, &count) == CL_SUCCESS ? count : 0);
        check(all.empty() ? CL_SUCCESS : get(subject..., count, all.data(), nullptr),
              "listing devices");
        return all;
    };
    std::vector<listed_device> found;
    for (cl_platform_id platform : all_of(cl_platform_id(), clGetPlatformIDs)) {
        for (cl_device_id id :
             all_of(cl_device_id(), clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL)) {
            auto const open = [id](bool /*makes_current*/) {
                cl_int status = CL_SUCCESS;
                cl_context made = clCreateContext(nullptr, 1, &id, nullptr, nullptr, &status);
                check(status, "clCreateContext");
                return std::make_shared<opencl_device>(shared_handle(made, clReleaseContext).get(),
                                                       id);
            };
            found.push_back({query_text(clGetDeviceInfo, id, CL_DEVICE_NAME),
                             concat(query_text(clGetDeviceInfo, id, CL_DRIVER_VERSION), " (",
                                    query_text(clGetDeviceInfo, id, CL_DEVICE_VERSION), ')'),
                             properties_of(nullptr, id),
                             query<cl_ulong>(clGetDeviceInfo, id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
                             open});
        }
    }
    return found;
}

} // namespace fftrig::cl
