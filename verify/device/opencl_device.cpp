#include "verify/device/opencl_device.hpp"

#include "verify/device/opencl_prelude.hpp"

#include <fftrig/cl/device.hpp>
#include <fftrig/cl/error.hpp>
#include <fftrig/cl/make_plan.hpp>
#include <fftrig/cl/online_compiler.hpp>

#include <algorithm>
#include <utility>

namespace fftrig::verify {
namespace {

std::vector<cl_device_id> all_devices() {
    cl_uint count = 0;
    if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) {
        return {};
    }
    std::vector<cl_platform_id> platforms(count);
    FFTRIG_CL_CHECK(clGetPlatformIDs(count, platforms.data(), nullptr));

    std::vector<cl_device_id> devices;
    for (auto* platform : platforms) {
        if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) == CL_SUCCESS) {
            std::size_t const first = devices.size();
            devices.resize(first + count);
            FFTRIG_CL_CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count,
                                           devices.data() + first, nullptr));
        }
    }
    return devices;
}

cl_ulong number(cl_device_id device, cl_device_info key) {
    cl_ulong value = 0;
    FFTRIG_CL_CHECK(clGetDeviceInfo(device, key, sizeof(value), &value, nullptr));
    return value;
}

/// Calls one of the `clGet...Info` functions for a string.
template <typename Query, typename... Subject>
std::string text(Query query, Subject... subject) {
    std::size_t size = 0;
    FFTRIG_CL_CHECK(query(subject..., 0, nullptr, &size));
    std::string value(size + 1, '\0');
    FFTRIG_CL_CHECK(query(subject..., size, value.data(), nullptr));
    value.resize(value.find('\0'));
    return value;
}

device_description describe(cl_device_id device, std::size_t index) {
    return {.id = "opencl:" + std::to_string(index),
            .name = text(clGetDeviceInfo, device, CL_DEVICE_NAME),
            .driver = text(clGetDeviceInfo, device, CL_DRIVER_VERSION) + " (" +
                      text(clGetDeviceInfo, device, CL_DEVICE_VERSION) + ")",
            .info = get_device_info(device),
            .memory_bytes = number(device, CL_DEVICE_GLOBAL_MEM_SIZE),
            .largest_buffer_bytes = number(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
            .cache_bytes = number(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
            .has_double = number(device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0};
}

/// Calls one of the `clCreate...` functions, whose last parameter takes the status.
template <typename Create, typename... Arguments>
auto create(char const* what, Create function, Arguments... arguments) {
    cl_int status = CL_SUCCESS;
    auto* const object = function(arguments..., &status);
    cl::check(status, what);
    return object;
}

class plan_on_opencl final : public device_plan {
  public:
    explicit plan_on_opencl(opencl_plan plan) : plan_(std::move(plan)) {}

    void execute(buffer const& in, buffer const& out) override {
        FFTRIG_CL_CHECK(clReleaseEvent(plan_.execute(as_cl_mem(in), as_cl_mem(out))));
    }
    void set_workspace(buffer const& b) override { plan_.set_workspace(as_cl_mem(b)); }
    void set_user_data(buffer const& b) override { plan_.set_user_data(as_cl_mem(b)); }
    [[nodiscard]] std::size_t workspace_size() const override { return plan_.workspace_size(); }
    [[nodiscard]] std::string describe() const override { return plan_.describe(); }

  private:
    opencl_plan plan_;
};

} // namespace

std::vector<device_description> opencl_device::list() {
    std::vector<device_description> found;
    for (auto* device : all_devices()) {
        found.push_back(describe(device, found.size()));
    }
    return found;
}

opencl_device::opencl_device(std::size_t index)
    : id_(all_devices().at(index)), description_(describe(id_, index)),
      context_(create("clCreateContext", clCreateContext, nullptr, 1, &id_, nullptr, nullptr),
               clReleaseContext),
      queue_(create("clCreateCommandQueue", clCreateCommandQueue, context(), id_,
                    CL_QUEUE_PROFILING_ENABLE),
             [](cl_command_queue queue) {
                 clFinish(queue);
                 clReleaseCommandQueue(queue);
             }) {}

buffer opencl_device::allocate(std::size_t bytes) {
    bytes = std::max(bytes, sizeof(std::uint32_t)); // OpenCL has no empty buffers.
    auto* const memory =
        create("clCreateBuffer", clCreateBuffer, context(), CL_MEM_READ_WRITE, bytes, nullptr);
    return {{memory, [](void* m) { clReleaseMemObject(static_cast<cl_mem>(m)); }}, bytes};
}

void opencl_device::upload(buffer const& to, void const* from, std::size_t bytes) {
    FFTRIG_CL_CHECK(
        clEnqueueWriteBuffer(queue(), as_cl_mem(to), CL_TRUE, 0, bytes, from, 0, nullptr, nullptr));
}

void opencl_device::download(void* to, buffer const& from, std::size_t bytes) {
    FFTRIG_CL_CHECK(
        clEnqueueReadBuffer(queue(), as_cl_mem(from), CL_TRUE, 0, bytes, to, 0, nullptr, nullptr));
}

void opencl_device::copy(buffer const& to, buffer const& from, std::size_t bytes) {
    FFTRIG_CL_CHECK(clEnqueueCopyBuffer(queue(), as_cl_mem(from), as_cl_mem(to), 0, 0, bytes, 0,
                                        nullptr, nullptr));
}

void opencl_device::fill(buffer const& target, std::uint32_t word) {
    FFTRIG_CL_CHECK(clEnqueueFillBuffer(queue(), as_cl_mem(target), &word, sizeof(word), 0,
                                        target.bytes, 0, nullptr, nullptr));
}

void opencl_device::finish() {
    FFTRIG_CL_CHECK(clFinish(queue()));
}

void opencl_device::mark() {
    cl_event event = nullptr;
    FFTRIG_CL_CHECK(clEnqueueMarkerWithWaitList(queue(), 0, nullptr, &event));
    marks_.emplace_back(event, clReleaseEvent);
}

double opencl_device::take_timed_seconds() {
    auto const marks = std::exchange(marks_, {});
    finish();
    auto const end_of = [](shared_handle<cl_event> const& event) {
        cl_ulong time = 0;
        FFTRIG_CL_CHECK(clGetEventProfilingInfo(event.get(), CL_PROFILING_COMMAND_END, sizeof(time),
                                                &time, nullptr));
        return time;
    };
    cl_ulong nanoseconds = 0;
    for (std::size_t i = 0; i + 1 < marks.size(); i += 2) {
        nanoseconds += end_of(marks[i + 1]) - end_of(marks[i]);
    }
    return static_cast<double>(nanoseconds) * 1e-9;
}

program opencl_device::compile(std::string const& source) {
    std::string const whole = opencl_prelude + source;
    char const* start = whole.c_str();
    shared_handle<cl_program> const built(create("clCreateProgramWithSource",
                                                 clCreateProgramWithSource, context(), 1, &start,
                                                 nullptr),
                                          clReleaseProgram);
    if (cl_int const status = clBuildProgram(built.get(), 1, &id_, "", nullptr, nullptr)) {
        throw cl::error(text(clGetProgramBuildInfo, built.get(), id_, CL_PROGRAM_BUILD_LOG),
                        status);
    }
    return [this, built](char const* name, std::size_t items,
                         std::initializer_list<kernel_argument> arguments) {
        shared_handle<cl_kernel> const kernel(create(name, clCreateKernel, built.get(), name),
                                              clReleaseKernel);
        cl_uint position = 0;
        for (auto const& a : arguments) {
            FFTRIG_CL_CHECK(clSetKernelArg(kernel.get(), position++, a.size, a.data));
        }
        std::size_t const group = std::min<std::size_t>(256, description_.info.max_work_group_size);
        std::size_t const total = (items + group - 1) / group * group;
        FFTRIG_CL_CHECK(clEnqueueNDRangeKernel(queue(), kernel.get(), 1, nullptr, &total, &group, 0,
                                               nullptr, nullptr));
    };
}

std::unique_ptr<device_plan> opencl_device::make_plan(configuration const& cfg,
                                                      plan_options const& options) {
    return std::make_unique<plan_on_opencl>(fftrig::make_plan(cfg, queue(), options));
}

void opencl_device::warm_cache(std::vector<configuration> const& cfgs, jit_cache* cache) {
    fftrig::warm_cache(cfgs, queue(), cache);
}

aot_binary opencl_device::compile_aot(std::vector<configuration> const& cfgs) {
    return cl::compile_aot(cfgs, context(), id_);
}

aot_module opencl_device::create_aot_module(std::vector<std::uint8_t> const& bundle) {
    return cl::create_aot_module(bundle.data(), bundle.size(), module_format::native,
                                 context_.get(), id_);
}

std::vector<std::uint8_t> opencl_device::compile_to_native(std::string const& source) {
    shared_handle<cl_program> const built(cl::build_kernel_bundle(source, context(), id_),
                                          clReleaseProgram);
    return cl::get_native_binary(built.get(), id_);
}

} // namespace fftrig::verify
