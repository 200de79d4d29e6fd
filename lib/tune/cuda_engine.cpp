#include "fftrig/cuda/tune.hpp"

#include "backends/cuda/cuda_device.hpp"
#include "core/text.hpp"
#include "fftrig/cuda/error.hpp"
#include "tune/cupti_counters.hpp"
#include "tune/engine.hpp"

namespace fftrig::cuda {

namespace {

using tune::action;
using tune::kernel_call;

CUdeviceptr address_of(device_pointer p) {
    return reinterpret_cast<CUdeviceptr>(p.value);
}

/// The driver takes sizes in 32 bits, and would run what is left of a larger one.
unsigned narrow(std::size_t size) {
    if (size > INT32_MAX) {
        throw error(concat("a launch cannot have a size of ", size), CUDA_ERROR_INVALID_VALUE);
    }
    return static_cast<unsigned>(size);
}

/// A call as `cuLaunchKernel` takes it. It points into the call.
class driver_call {
  public:
    explicit driver_call(kernel_call const& call)
        : function_(static_cast<CUfunction>(call.kernel)), size_(call.size),
          shared_bytes_(call.dynamic_shared_bytes) {
        offsets_.reserve(call.arguments.size()); // So that their addresses last.
        for (kernel_call::value const& argument : call.arguments) {
            void const* const value = std::visit([&](auto const& v) { return add(v); }, argument);
            parameters_.push_back(const_cast<void*>(value));
        }
        if (shared_bytes_ > 0) {
            FFTRIG_CU_CALL(cuFuncSetAttribute(function_,
                                              CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                              static_cast<int>(narrow(shared_bytes_))));
        }
    }

    void enqueue(CUstream stream) {
        auto const& [global, local] = size_;
        check(driver().cuLaunchKernel(function_, narrow(global.x / local.x),
                                      narrow(global.y / local.y), narrow(global.z / local.z),
                                      narrow(local.x), narrow(local.y), narrow(local.z),
                                      narrow(shared_bytes_), stream, parameters_.data(), nullptr),
              "cuLaunchKernel");
    }

    [[nodiscard]] tune::kernel_profile resources() const {
        int resident = 0;
        FFTRIG_CU_CALL(cuOccupancyMaxActiveBlocksPerMultiprocessor(
            &resident, function_, static_cast<int>(size_.local.x * size_.local.y * size_.local.z),
            shared_bytes_));
        return {.registers = attribute(CU_FUNC_ATTRIBUTE_NUM_REGS),
                .local_bytes = attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) + shared_bytes_,
                .private_bytes = attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES),
                .max_group_size = attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                .resident_groups = static_cast<std::uint64_t>(resident)};
    }

  private:
    static void const* add(device_pointer const& p) { return &p.value; }
    static void const* add(std::span<std::byte const> scalar) { return scalar.data(); }
    void const* add(kernel_call::local_bytes local) {
        constexpr std::size_t alignment = 16;
        offsets_.push_back(narrow((shared_bytes_ + alignment - 1) / alignment * alignment));
        shared_bytes_ = std::size_t{offsets_.back()} + narrow(local.count);
        return &offsets_.back();
    }

    [[nodiscard]] std::uint64_t attribute(CUfunction_attribute which) const {
        int value = 0;
        FFTRIG_CU_CALL(cuFuncGetAttribute(&value, which, function_));
        return static_cast<std::uint64_t>(value);
    }

    CUfunction function_;
    tune::launch_size size_;
    std::size_t shared_bytes_;
    std::vector<unsigned> offsets_;
    std::vector<void*> parameters_;
};

class cuda_engine final : public tune::engine {
  public:
    /// The context must be current.
    cuda_engine(CUcontext context, std::size_t queues) : context_(context), base_(context) {
        do {
            CUstream stream = nullptr;
            FFTRIG_CU_CALL(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
            streams_.emplace_back(stream, driver().cuStreamDestroy);
        } while (streams_.size() < queues);
    }

    device& base() override { return base_; }
    [[nodiscard]] source_language language() const override { return source_language::cuda; }
    [[nodiscard]] std::size_t queue_count() const override { return streams_.size(); }
    std::shared_ptr<void> enter() override { return std::make_shared<context_scope>(context_); }

    device_memory allocate_unified(std::size_t bytes) override {
        CUdeviceptr address = 0;
        CUresult const status = driver().cuMemAllocManaged(&address, bytes, CU_MEM_ATTACH_GLOBAL);
        if (status == CUDA_ERROR_OUT_OF_MEMORY) {
            return {};
        }
        check(status, "cuMemAllocManaged");
        return base_.own(address);
    }

    /// With unified addressing, the driver tells the host's addresses from the device's.
    action copy(std::size_t queue, device_pointer to, device_pointer from,
                std::size_t bytes) override {
        FFTRIG_CU_CALL(
            cuMemcpyAsync(address_of(to), address_of(from), bytes, streams_[queue].get()));
        return mark(queue, CU_EVENT_DISABLE_TIMING);
    }

    action start(std::size_t queue, kernel_call const& call) override {
        driver_call(call).enqueue(streams_[queue].get());
        return mark(queue, CU_EVENT_DISABLE_TIMING);
    }

    tune::kernel_profile profile(std::size_t queue, kernel_call const& call) override {
        driver_call ready(call);
        action const before = mark(queue, CU_EVENT_DEFAULT);
        ready.enqueue(streams_[queue].get());
        action const after = mark(queue, CU_EVENT_DEFAULT);
        wait(after.event.get());
        float milliseconds = 0;
        FFTRIG_CU_CALL(cuEventElapsedTime(&milliseconds, static_cast<CUevent>(before.event.get()),
                                          static_cast<CUevent>(after.event.get())));
        tune::kernel_profile found = ready.resources();
        found.device_seconds = 1e-3 * milliseconds;
        return found;
    }

    std::unique_ptr<tune::counter_collection>
    collect_counters([[maybe_unused]] tune::counter_names const& names) override {
#ifdef FFTRIG_CUPTI_PATH
        std::vector<std::string> const wanted = names.value_or(usual_counters());
        if (!counters_ || counters_->names != wanted) {
            counters_ = schedule_counters(context_, wanted);
        }
        return start_counting(context_, *counters_);
#else
        throw tune::no_counters("fftrig was built without the CUPTI headers of CUDA 12.6 or later");
#endif
    }

    void wait(void* event) override {
        FFTRIG_CU_CALL(cuEventSynchronize(static_cast<CUevent>(event)));
    }
    void finish(std::size_t queue) override {
        FFTRIG_CU_CALL(cuStreamSynchronize(streams_[queue].get()));
    }
    void finish_other_queues() override {
        FFTRIG_CU_CALL(cuCtxSynchronize());
    }

  private:
    action mark(std::size_t queue, unsigned flags) {
        CUevent event = nullptr;
        FFTRIG_CU_CALL(cuEventCreate(&event, flags));
        action marked{{event, [event](void*) { driver().cuEventDestroy(event); }}};
        FFTRIG_CU_CALL(cuEventRecord(event, streams_[queue].get()));
        return marked;
    }

    CUcontext context_;
    cuda_device base_;
    std::vector<shared_handle<CUstream>> streams_;
    std::optional<counter_schedule> counters_; ///< The latest, which the next candidate will want.
};

} // namespace

tune::compute_device make_compute_device(CUcontext context, std::size_t queues) {
    CUcontext chosen = context != nullptr ? context : context_of(nullptr);
    context_scope const scope(chosen);
    return tune::compute_device(std::make_shared<cuda_engine>(chosen, queues));
}

} // namespace fftrig::cuda
