#include "backends/cuda/cuda_queue.hpp"

#include "backends/cuda/launch_graph.hpp"
#include "core/text.hpp"
#include "fftrig/cuda/error.hpp"

namespace fftrig::cuda {

namespace {

CUdeviceptr address_of(device_pointer p) {
    return reinterpret_cast<CUdeviceptr>(p.value);
}

/// The driver takes sizes in 32 bits, and would run what is left of a larger one.
unsigned narrow(std::uint64_t size) {
    if (size > INT32_MAX) {
        throw error(concat("a launch cannot have a size of ", size), CUDA_ERROR_INVALID_VALUE);
    }
    return static_cast<unsigned>(size);
}

class stream_event final : public event {
  public:
    stream_event(cuda_device const& dev, bool timed) : device_(dev) {
        FFTRIG_CU_CALL(cuEventCreate(&event_, timed ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING));
    }
    stream_event(stream_event const&) = delete;
    stream_event& operator=(stream_event const&) = delete;
    // NOLINTNEXTLINE(bugprone-exception-escape): only the first call of driver() can throw.
    ~stream_event() override {
        if (device_.is_alive()) {
            driver().cuEventDestroy(event_);
        }
    }

    [[nodiscard]] void* native() const override { return event_; }
    [[nodiscard]] bool is_done() const override {
        context_scope const scope(device_.context());
        return driver().cuEventQuery(event_) != CUDA_ERROR_NOT_READY;
    }
    [[nodiscard]] double seconds_since(event const& start) const override {
        float milliseconds = 0;
        FFTRIG_CU_CALL(elapsed_time(&milliseconds, static_cast<CUevent>(start.native()), event_));
        return 1e-3 * milliseconds;
    }

  private:
    cuda_device const& device_;
    CUevent event_ = nullptr;
};

/// Done once a graph, its copies and their launches have all gone.
struct graph_end final : event {
    [[nodiscard]] void* native() const override { return nullptr; }
    [[nodiscard]] bool is_done() const override { return has_come; }
    [[nodiscard]] double seconds_since(event const& /*start*/) const override { return 0; }

    std::atomic<bool> has_come = false;
};

/// What a graph owns.
struct graph_holdings {
    cuda_device& dev;
    std::shared_ptr<graph_end> end;
    std::shared_ptr<void const> plan;

    static void release(void* holdings) {
        std::unique_ptr<graph_holdings> const gone(static_cast<graph_holdings*>(holdings));
        gone->end->has_come = true;
        gone->dev.release_later(std::move(gone->plan));
    }
};

/// The event is done when the graph lets go of the plan.
shared_event hand_to_graph(CUgraph graph, std::shared_ptr<void const> plan, cuda_device& dev) {
    auto const end = std::make_shared<graph_end>();
    CUuserObject object = nullptr;
    FFTRIG_CU_CALL(cuUserObjectCreate(&object, new graph_holdings{dev, end, std::move(plan)},
                                      graph_holdings::release, 1,
                                      CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
    // A graph that can own nothing leaves the object, and so the plan, alive for good.
    driver().cuGraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE);
    return end;
}

} // namespace

std::uint64_t cuda_kernel::attribute(CUfunction_attribute which) const {
    int value = 0;
    FFTRIG_CU_CALL(cuFuncGetAttribute(&value, which, function));
    return static_cast<std::uint64_t>(value);
}

void cuda_kernel::allow(std::uint64_t bytes) {
    // Others may have found the same function, so the limit only ever rises.
    constexpr auto limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    if (bytes > allowed_bytes) {
        if (bytes > attribute(limit)) {
            FFTRIG_CU_CALL(cuFuncSetAttribute(function, limit, static_cast<int>(narrow(bytes))));
        }
        allowed_bytes = bytes;
    }
}

driver_arguments::driver_arguments(launch const& work) : shared_bytes(work.local_bytes) {
    places.reserve(work.arguments.size());
    for (launch_argument const& argument : work.arguments) {
        void const* place = nullptr;
        if (auto const* const pointer = std::get_if<device_pointer>(&argument)) {
            place = &pointer->value;
        } else if (auto const* const scalar = std::get_if<scalar_bytes>(&argument)) {
            place = scalar->data();
        } else {
            offsets.reserve(work.arguments.size()); // So that their addresses last.
            place = &offsets.emplace_back(narrow(round_up(shared_bytes, 16)));
            shared_bytes = u64{offsets.back()} + narrow(std::get<local_array>(argument).bytes);
        }
        places.push_back(const_cast<void*>(place));
    }
}

driver_launch::driver_launch(launch const& work)
    : arguments(work), sizes{narrow(work.grid[0]),
                             narrow(work.grid[1]),
                             narrow(work.grid[2]),
                             narrow(work.block[0]),
                             narrow(work.block[1]),
                             narrow(work.block[2]),
                             narrow(arguments.shared_bytes),
                             nullptr,
                             nullptr,
                             0} {
    auto& kernel = *static_cast<cuda_kernel*>(work.kernel);
    kernel.allow(arguments.shared_bytes);
    function = kernel.function;
    may_overlap = work.is_generated && kernel.was_built_to_overlap;
}

std::shared_ptr<cuda_device> device_of(CUstream stream) {
    CUcontext context = nullptr;
    if (stream != nullptr && stream != CU_STREAM_LEGACY && stream != CU_STREAM_PER_THREAD) {
        FFTRIG_CU_CALL(cuStreamGetCtx(stream, &context));
    }
    return cuda_device::of(context);
}

std::shared_ptr<device> cuda_queue::find_device() const {
    return device_of(stream_);
}

void cuda_queue::start(launch const& work) {
    current_context const scope(device_.context());
    driver_launch how(work);
    CUlaunchAttribute overlap{};
    overlap.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
    overlap.value.programmaticStreamSerializationAllowed = 1;
    how.sizes.hStream = stream_;
    how.sizes.attrs = &overlap;
    how.sizes.numAttrs = how.may_overlap ? 1 : 0;
    check(driver().cuLaunchKernelEx(&how.sizes, how.function, how.arguments.places.data(), nullptr),
          "cuLaunchKernelEx");
}

/// With unified addressing, the driver tells the host's addresses from the device's.
void cuda_queue::copy(device_pointer to, device_pointer from, std::size_t bytes) {
    context_scope const scope(device_.context());
    FFTRIG_CU_CALL(cuMemcpyAsync(address_of(to), address_of(from), bytes, stream_));
}

void cuda_queue::fill(device_pointer to, std::uint32_t word, std::size_t bytes) {
    context_scope const scope(device_.context());
    FFTRIG_CU_CALL(cuMemsetD32Async(address_of(to), word, bytes / sizeof(word), stream_));
}

shared_event cuda_queue::mark(bool timed) {
    context_scope const scope(device_.context());
    auto const made = std::make_shared<stream_event>(device_, timed);
    FFTRIG_CU_CALL(cuEventRecord(static_cast<CUevent>(made->native()), stream_));
    return made;
}

void cuda_queue::finish() {
    context_scope const scope(device_.context());
    FFTRIG_CU_CALL(cuStreamSynchronize(stream_));
}

std::function<void()> cuda_queue::capture(std::function<void()> const& work) {
    CUgraph recorded = nullptr;
    FFTRIG_CU_CALL(cuStreamBeginCapture(stream_, CU_STREAM_CAPTURE_MODE_GLOBAL));
    try {
        work();
    } catch (...) {
        driver().cuStreamEndCapture(stream_, &recorded);
        driver().cuGraphDestroy(recorded);
        throw;
    }
    FFTRIG_CU_CALL(cuStreamEndCapture(stream_, &recorded));
    shared_handle<CUgraph> const owner(recorded, driver().cuGraphDestroy);
    CUgraphExec ready = nullptr;
    FFTRIG_CU_CALL(cuGraphInstantiateWithFlags(&ready, recorded, 0));
    FFTRIG_CU_CALL(cuGraphUpload(ready, stream_));
    return [this, graph = shared_handle<CUgraphExec>(ready, driver().cuGraphExecDestroy)] {
        FFTRIG_CU_CALL(cuGraphLaunch(graph.get(), stream_));
    };
}

std::optional<std::uint64_t> cuda_queue::recording_id() const {
    context_scope const scope(device_.context());
    return graph() == nullptr ? std::optional(stream_id()) : std::nullopt;
}

std::function<void()> cuda_queue::record(launch_sequence const& launches) {
    try {
        return
            [context = device_.context(), stream = stream_, ready = graph_of(launches, device_)] {
                current_context const scope(context);
                FFTRIG_CU_CALL(cuGraphLaunch(ready.get(), stream));
            };
    } catch (error const&) {
        return {}; // A graph needs memory, and plain launches do not.
    }
}

std::uint64_t cuda_queue::stream_id() const {
    unsigned long long id = 0;
    FFTRIG_CU_CALL(cuStreamGetId(stream_, &id));
    return id;
}

CUgraph cuda_queue::graph(cuuint64_t* capture_id) const {
    CUstreamCaptureStatus status{};
    CUgraph captured = nullptr;
    FFTRIG_CU_CALL(capture_info(stream_, &status, capture_id, &captured, nullptr, nullptr));
    return status == CU_STREAM_CAPTURE_STATUS_ACTIVE ? captured : nullptr;
}

/// A graph may run beside its stream's other work, so each capture counts as a queue of its own.
queue::identity cuda_queue::identify() {
    context_scope const scope(device_.context());
    // The handle of a stream that is being captured lasts as long as matters.
    if (cuuint64_t capture_id = 0; graph(&capture_id) != nullptr) {
        return {reinterpret_cast<std::uintptr_t>(stream_), capture_id + 1};
    }
    return {stream_id() + 1, 0};
}

void cuda_queue::track(shared_event& last, used_memory const& used) {
    context_scope const scope(device_.context());
    bool const was_captured = last && last->native() == nullptr;
    CUgraph captured = graph();
    if (captured == nullptr) {
        if (!last || was_captured) {
            last = std::make_shared<stream_event>(device_, false);
        }
        FFTRIG_CU_CALL(cuEventRecord(static_cast<CUevent>(last->native()), stream_));
    } else if (!was_captured || last->is_done()) {
        if (device_.plans_of_graphs().keep(used)) {
            last = used.area_bytes > 0 ? never_done() : nullptr;
        } else {
            last = hand_to_graph(captured, used.plan, device_);
        }
    }
}

/// An event would add a third to the host's time for a small transform.
bool cuda_queue::must_track_tables() const {
    current_context const scope(device_.context());
    return graph() != nullptr;
}

} // namespace fftrig::cuda
