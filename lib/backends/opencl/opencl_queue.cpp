#include "backends/opencl/opencl_queue.hpp"

#include "backends/opencl/query.hpp"
#include "core/text.hpp"

namespace fftrig::cl {

namespace {

class command_event final : public event {
  public:
    explicit command_event(cl_event owned) : event_(owned, clReleaseEvent) {}

    [[nodiscard]] void* native() const override { return event_.get(); }
    [[nodiscard]] bool is_done() const override {
        return query<cl_int>(clGetEventInfo, event_.get(), CL_EVENT_COMMAND_EXECUTION_STATUS) <=
               CL_COMPLETE;
    }
    [[nodiscard]] double seconds_since(event const& start) const override {
        return seconds_since(start, CL_PROFILING_COMMAND_END);
    }
    [[nodiscard]] double seconds_since(event const& start, cl_profiling_info moment) const {
        return 1e-9 *
               static_cast<double>(query<cl_ulong>(clGetEventProfilingInfo, event_.get(),
                                                   CL_PROFILING_COMMAND_END) -
                                   query<cl_ulong>(clGetEventProfilingInfo,
                                                   static_cast<cl_event>(start.native()), moment));
    }

  private:
    shared_handle<cl_event> event_;
};

void set_argument(cl_kernel kernel, cl_uint index, device_pointer p) {
    if (p.is_buffer_object || p.value == nullptr) {
        FFTRIG_CL_CHECK(clSetKernelArg(kernel, index, sizeof(p.value), &p.value));
    } else {
        check(clSetKernelArgSVMPointer(kernel, index, p.value),
              "passing a pointer as SVM (a cl_mem must not be cast to void*)");
    }
}

void set_argument(cl_kernel kernel, cl_uint index, scalar_bytes scalar) {
    FFTRIG_CL_CHECK(clSetKernelArg(kernel, index, scalar.size(), scalar.data()));
}

void set_argument(cl_kernel kernel, cl_uint index, local_array local) {
    // OpenCL refuses a size of 0, which CUDA takes.
    FFTRIG_CL_CHECK(clSetKernelArg(kernel, index, std::max<std::size_t>(local.bytes, 1), nullptr));
}

} // namespace

opencl_queue::opencl_queue(opencl_device const& dev, shared_handle<cl_command_queue> owner)
    : device_(dev), queue_(owner.get()), owner_(std::move(owner)), chains_events_(false) {}

opencl_queue::opencl_queue(opencl_device const& dev, cl_command_queue users,
                           std::vector<cl_event> wait_for)
    : device_(dev), queue_(users), wait_for_(std::move(wait_for)) {
    std::erase(wait_for_, nullptr);
}

void opencl_queue::spare_events() {
    chains_events_ =
        (query<cl_command_queue_properties>(clGetCommandQueueInfo, queue_, CL_QUEUE_PROPERTIES) &
         CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
}

std::shared_ptr<opencl_device> device_of(cl_command_queue queue) {
    return std::make_shared<opencl_device>(
        query<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT),
        query<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE));
}

std::shared_ptr<device> opencl_queue::find_device() const {
    return device_of(queue_);
}

template <typename Command>
shared_event opencl_queue::enqueue(char const* what, Command command, bool needs_event) {
    cl_event done = nullptr;
    check(command(static_cast<cl_uint>(wait_for_.size()),
                  wait_for_.empty() ? nullptr : wait_for_.data(),
                  needs_event || chains_events_ ? &done : nullptr),
          what);
    if (done == nullptr) {
        return nullptr;
    }
    auto const made = std::make_shared<command_event>(done);
    if (chains_events_) {
        last_ = made;
        wait_for_ = {done};
    }
    return made;
}

shared_event opencl_queue::start_kernel(launch const& work, bool needs_event) {
    auto& kernel = *static_cast<opencl_kernel*>(work.kernel);
    // A missing argument would keep its value from the launch before.
    if (kernel.argument_count != work.arguments.size()) {
        throw error(concat("the kernel takes ", kernel.argument_count, " arguments, not ",
                           work.arguments.size()),
                    CL_INVALID_KERNEL_ARGS);
    }
    std::lock_guard const lock(kernel.mutex);
    for (cl_uint i = 0; i < kernel.argument_count; ++i) {
        std::visit([&](auto value) { set_argument(kernel.native.get(), i, value); },
                   work.arguments[i]);
    }
    // Some drivers abort instead of refusing. A plan's kernels were checked when they were found.
    if (!kernel.is_checked &&
        device_.resources_of(work).local_bytes > device_.properties().info.local_memory_size) {
        throw error("the kernel needs more local memory than the device has", CL_OUT_OF_RESOURCES);
    }
    auto const& [x, y, z] = work.block;
    std::array const global = {work.grid[0] * x, work.grid[1] * y, work.grid[2] * z};
    return enqueue(
        "clEnqueueNDRangeKernel",
        [&](auto... events) {
            return clEnqueueNDRangeKernel(queue_, kernel.native.get(), 3, nullptr, global.data(),
                                          work.block.data(), events...);
        },
        needs_event);
}

void opencl_queue::start(launch const& work) {
    start_kernel(work, false);
}

double opencl_queue::time(launch const& work) {
    shared_event const done = start_kernel(work, true);
    finish();
    return static_cast<command_event&>(*done).seconds_since(*done, CL_PROFILING_COMMAND_START);
}

void opencl_queue::copy(device_pointer to, device_pointer from, std::size_t bytes) {
    auto* const target = static_cast<cl_mem>(to.value);
    auto* const source = static_cast<cl_mem>(from.value);
    enqueue("copying memory", [&](auto... events) {
        if (to.is_buffer_object && from.is_buffer_object) {
            return clEnqueueCopyBuffer(queue_, source, target, from.offset, to.offset, bytes,
                                       events...);
        }
        if (to.is_buffer_object) {
            return clEnqueueWriteBuffer(queue_, target, CL_FALSE, to.offset, bytes, from.value,
                                        events...);
        }
        return from.is_buffer_object
                   ? clEnqueueReadBuffer(queue_, source, CL_FALSE, from.offset, bytes, to.value,
                                         events...)
                   : clEnqueueSVMMemcpy(queue_, CL_FALSE, to.value, from.value, bytes, events...);
    });
}

void opencl_queue::fill(device_pointer to, std::uint32_t word, std::size_t bytes) {
    enqueue("clEnqueueFillBuffer", [&](auto... events) {
        return clEnqueueFillBuffer(queue_, static_cast<cl_mem>(to.value), &word, sizeof(word),
                                   to.offset, bytes, events...);
    });
}

shared_event opencl_queue::marker() {
    return enqueue(
        "clEnqueueMarkerWithWaitList",
        [&](auto... events) { return clEnqueueMarkerWithWaitList(queue_, events...); }, true);
}

shared_event opencl_queue::mark(bool timed) {
    shared_event made = marker();
    // Without a flush, a driver may hold the work back until someone waits for it.
    check(timed ? CL_SUCCESS : clFlush(queue_), "clFlush");
    return made;
}

void opencl_queue::finish() {
    FFTRIG_CL_CHECK(clFinish(queue_));
}

cl_event opencl_queue::end() {
    auto* const done = static_cast<cl_event>((last_ ? last_ : marker())->native());
    FFTRIG_CL_CHECK(clRetainEvent(done));
    return done;
}

queue::identity opencl_queue::identify() {
    return {reinterpret_cast<std::uintptr_t>(queue_), 0};
}

void opencl_queue::follow(event const* earlier) {
    if (earlier != nullptr && chains_events_) {
        wait_for_.push_back(static_cast<cl_event>(earlier->native()));
    }
}

/// The driver keeps what its commands use, so only a work area needs an event.
void opencl_queue::track(shared_event& last, used_memory const& /*used*/) {
    last = owner_ ? never_done() : last_ ? last_ : marker();
}

} // namespace fftrig::cl
