#include "fftrig/cl/tune.hpp"

#include "backends/opencl/opencl_device.hpp"
#include "backends/opencl/query.hpp"
#include "core/text.hpp"
#include "tune/engine.hpp"

namespace fftrig::cl {

namespace {

using tune::action;
using tune::kernel_call;

void set_argument(cl_kernel kernel, cl_uint index, device_pointer p) {
    if (p.is_buffer_object || p.value == nullptr) {
        FFTRIG_CL_CHECK(clSetKernelArg(kernel, index, sizeof(p.value), &p.value));
    } else {
        FFTRIG_CL_CHECK(clSetKernelArgSVMPointer(kernel, index, p.value));
    }
}

void set_argument(cl_kernel kernel, cl_uint index, std::span<std::byte const> scalar) {
    FFTRIG_CL_CHECK(clSetKernelArg(kernel, index, scalar.size(), scalar.data()));
}

void set_argument(cl_kernel kernel, cl_uint index, kernel_call::local_bytes local) {
    // OpenCL refuses a size of 0, which CUDA takes.
    FFTRIG_CL_CHECK(clSetKernelArg(kernel, index, std::max<std::size_t>(local.count, 1), nullptr));
}

class opencl_engine final : public tune::engine {
  public:
    opencl_engine(cl_context context, cl_device_id id, std::size_t queues)
        : context_(context), id_(id), base_(context, id) {
        do {
            cl_int status = CL_SUCCESS;
            cl_command_queue queue =
                clCreateCommandQueue(context, id, CL_QUEUE_PROFILING_ENABLE, &status);
            check(status, "clCreateCommandQueue");
            queues_.emplace_back(queue, clReleaseCommandQueue);
        } while (queues_.size() < queues);
    }

    device& base() override { return base_; }
    [[nodiscard]] source_language language() const override { return source_language::opencl_c; }
    [[nodiscard]] std::size_t queue_count() const override { return queues_.size(); }

    device_memory allocate_unified(std::size_t bytes) override {
        cl_device_svm_capabilities svm = 0; // OpenCL 1.2 does not know the question.
        clGetDeviceInfo(id_, CL_DEVICE_SVM_CAPABILITIES, sizeof(svm), &svm, nullptr);
        if ((svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) == 0) {
            throw error("a unified buffer needs fine-grained SVM, which the device lacks",
                        CL_INVALID_OPERATION);
        }
        void* const address =
            clSVMAlloc(context_, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, bytes, 0);
        if (address == nullptr) {
            return {};
        }
        return {{address}, [context = context_](device_pointer p) { clSVMFree(context, p.value); }};
    }

    action copy(std::size_t queue, device_pointer to, device_pointer from,
                std::size_t bytes) override {
        cl_command_queue q = queues_[queue].get();
        auto* const target = static_cast<cl_mem>(to.value);
        auto* const source = static_cast<cl_mem>(from.value);
        cl_event done = nullptr;
        if (to.is_buffer_object && from.is_buffer_object) {
            FFTRIG_CL_CHECK(clEnqueueCopyBuffer(q, source, target, 0, 0, bytes, 0, nullptr, &done));
        } else if (to.is_buffer_object) {
            FFTRIG_CL_CHECK(
                clEnqueueWriteBuffer(q, target, CL_FALSE, 0, bytes, from.value, 0, nullptr, &done));
        } else if (from.is_buffer_object) {
            FFTRIG_CL_CHECK(
                clEnqueueReadBuffer(q, source, CL_FALSE, 0, bytes, to.value, 0, nullptr, &done));
        } else {
            FFTRIG_CL_CHECK(
                clEnqueueSVMMemcpy(q, CL_FALSE, to.value, from.value, bytes, 0, nullptr, &done));
        }
        return submitted(q, done);
    }

    action start(std::size_t queue, kernel_call const& call) override {
        auto* const kernel = static_cast<cl_kernel>(call.kernel);
        // A missing argument would keep its value from the launch before.
        if (auto const count = query<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
            count != call.arguments.size()) {
            throw error(
                concat("the kernel takes ", count, " arguments, not ", call.arguments.size()),
                CL_INVALID_KERNEL_ARGS);
        }
        for (cl_uint i = 0; i < call.arguments.size(); ++i) {
            std::visit([&](auto value) { set_argument(kernel, i, value); }, call.arguments[i]);
        }
        // Some drivers abort instead of refusing.
        if (about<cl_ulong>(call, CL_KERNEL_LOCAL_MEM_SIZE) >
            base_.properties().info.local_memory_size) {
            throw error("the kernel needs more local memory than the device has",
                        CL_OUT_OF_RESOURCES);
        }
        auto const& [global, local] = call.size;
        cl_command_queue q = queues_[queue].get();
        cl_event done = nullptr;
        check(clEnqueueNDRangeKernel(
                  q, kernel, 3, nullptr, std::array{global.x, global.y, global.z}.data(),
                  std::array{local.x, local.y, local.z}.data(), 0, nullptr, &done),
              "clEnqueueNDRangeKernel");
        return submitted(q, done);
    }

    tune::kernel_profile profile(std::size_t queue, kernel_call const& call) override {
        action const done = start(queue, call);
        wait(done.event.get());
        auto const time = [&](cl_profiling_info moment) {
            return query<cl_ulong>(clGetEventProfilingInfo, static_cast<cl_event>(done.event.get()),
                                   moment);
        };
        cl_ulong const began = time(CL_PROFILING_COMMAND_START);
        return {.device_seconds =
                    1e-9 * static_cast<double>(time(CL_PROFILING_COMMAND_END) - began),
                .local_bytes = about<cl_ulong>(call, CL_KERNEL_LOCAL_MEM_SIZE),
                .private_bytes = about<cl_ulong>(call, CL_KERNEL_PRIVATE_MEM_SIZE),
                .max_group_size = about<std::size_t>(call, CL_KERNEL_WORK_GROUP_SIZE)};
    }

    void wait(void* event) override {
        auto* const pending = static_cast<cl_event>(event);
        FFTRIG_CL_CHECK(clWaitForEvents(1, &pending));
    }

    void finish(std::size_t queue) override { FFTRIG_CL_CHECK(clFinish(queues_[queue].get())); }

  private:
    /// Without a flush, a driver may hold the work back until someone waits for it.
    static action submitted(cl_command_queue queue, cl_event done) {
        action pending{{done, [done](void*) { clReleaseEvent(done); }}};
        FFTRIG_CL_CHECK(clFlush(queue));
        return pending;
    }

    template <typename T>
    [[nodiscard]] T about(kernel_call const& call, cl_kernel_work_group_info what) const {
        return query<T>(clGetKernelWorkGroupInfo, static_cast<cl_kernel>(call.kernel), id_, what);
    }

    cl_context context_;
    cl_device_id id_;
    opencl_device base_;
    std::vector<shared_handle<cl_command_queue>> queues_;
};

} // namespace

tune::compute_device make_compute_device(cl_context context, cl_device_id device,
                                         std::size_t queues) {
    return tune::compute_device(std::make_shared<opencl_engine>(context, device, queues));
}

} // namespace fftrig::cl
