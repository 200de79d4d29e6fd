#include "backends/level_zero/level_zero_queue.hpp"

#include "core/text.hpp"

#include <utility>

namespace fftrig::ze {

namespace {

ze_group_count_t narrowed(std::array<std::uint64_t, 3> const& extents) {
    if (std::ranges::max(extents) > UINT32_MAX) {
        throw error(concat("a launch of ", join(extents, " by "), " is too large for Level Zero"),
                    ZE_RESULT_ERROR_UNSUPPORTED_SIZE);
    }
    return {static_cast<std::uint32_t>(extents[0]), static_cast<std::uint32_t>(extents[1]),
            static_cast<std::uint32_t>(extents[2])};
}

std::pair<std::size_t, void const*> size_and_value(device_pointer const& p) {
    return {sizeof(p.value), &p.value};
}

std::pair<std::size_t, void const*> size_and_value(scalar_bytes scalar) {
    return {scalar.size(), scalar.data()};
}

std::pair<std::size_t, void const*> size_and_value(local_array local) {
    return {std::max<std::size_t>(local.bytes, 1), nullptr};
}

} // namespace

struct level_zero_queue::list_mark final : event {
    explicit list_mark(level_zero_device const& dev)
        : id(dev.id()), reached(make_event(dev.context())) {}

    [[nodiscard]] void* native() const override { return reached.get(); }
    [[nodiscard]] bool is_done() const override { return false; }
    [[nodiscard]] double seconds_since(event const& start) const override {
        return clock_of(id).seconds_between(*static_cast<list_mark const&>(start).ticks(),
                                            *ticks());
    }
    [[nodiscard]] std::uint64_t* ticks() const { return static_cast<std::uint64_t*>(stamp.get()); }

    ze_device_handle_t id;
    shared_handle<ze_event_handle_t> reached;
    shared_handle<void*> stamp;
};

level_zero_queue::level_zero_queue(level_zero_device& dev)
    : device_(dev),
      owner_(make_immediate_list(dev.context(), dev.id(), ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS)),
      list_(owner_.get()) {}

level_zero_queue::~level_zero_queue() {
    try {
        if (owner_) {
            level_zero_queue::finish();
        }
    } catch (error const&) {
        // A device that is lost runs nothing more.
    }
}

std::shared_ptr<device> level_zero_queue::find_device() const {
    return std::make_shared<level_zero_device>(device_.context(), device_.id());
}

std::unique_lock<std::mutex> level_zero_queue::take_list() {
    std::unique_lock lock(mutex_);
    if (std::exchange(needs_barrier_, true)) {
        FFTRIG_ZE_CALL(zeCommandListAppendBarrier, list_, nullptr, 0, nullptr);
    }
    return lock;
}

void level_zero_queue::start(launch const& work) {
    auto& kernel = *static_cast<level_zero_kernel*>(work.kernel);
    // A missing argument would keep its value from the launch before.
    if (kernel.properties.numKernelArgs != work.arguments.size()) {
        throw error(concat("the kernel takes ", kernel.properties.numKernelArgs, " arguments, not ",
                           work.arguments.size()),
                    ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX);
    }
    std::lock_guard const setting(kernel.mutex);
    for (std::uint32_t i = 0; i < work.arguments.size(); ++i) {
        auto const [size, value] =
            std::visit([](auto const& v) { return size_and_value(v); }, work.arguments[i]);
        FFTRIG_ZE_CALL(zeKernelSetArgumentValue, kernel.native.get(), i, size, value);
    }
    if (device_.resources_of(work).local_bytes > device_.properties().info.local_memory_size) {
        throw error("the kernel needs more local memory than the device has",
                    ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY);
    }
    auto const [x, y, z] = narrowed(work.block);
    FFTRIG_ZE_CALL(zeKernelSetGroupSize, kernel.native.get(), x, y, z);
    ze_group_count_t const groups = narrowed(work.grid);
    auto const lock = take_list();
    std::span const events = owner_ ? wait_for_ : std::exchange(wait_for_, {});
    FFTRIG_ZE_CALL(zeCommandListAppendLaunchKernel, list_, kernel.native.get(), &groups, nullptr,
                   static_cast<std::uint32_t>(events.size()),
                   events.empty() ? nullptr : events.data());
}

void level_zero_queue::copy(device_pointer to, device_pointer from, std::size_t bytes) {
    auto const lock = take_list();
    FFTRIG_ZE_CALL(zeCommandListAppendMemoryCopy, list_, to.value, from.value, bytes, nullptr, 0,
                   nullptr);
}

void level_zero_queue::fill(device_pointer to, std::uint32_t word, std::size_t bytes) {
    auto const lock = take_list();
    FFTRIG_ZE_CALL(zeCommandListAppendMemoryFill, list_, to.value, &word, sizeof(word), bytes,
                   nullptr, 0, nullptr);
}

/// A barrier with no events waits for all earlier commands, and with events for those alone. Events
/// are left to wait for only if there was no launch.
void level_zero_queue::signal(ze_event_handle_t done) {
    if (done != nullptr) {
        FFTRIG_ZE_CALL(zeCommandListAppendBarrier, list_, done,
                       static_cast<std::uint32_t>(wait_for_.size()),
                       wait_for_.empty() ? nullptr : wait_for_.data());
    }
}

shared_event level_zero_queue::mark(bool timed) {
    auto const lock = take_list();
    if (spare_.empty()) {
        spare_.push_back(std::make_shared<list_mark>(device_));
    }
    list_mark& next = *spare_.back();
    if (timed) {
        next.stamp =
            next.stamp ? next.stamp : allocate_host(device_.context(), sizeof(std::uint64_t));
        FFTRIG_ZE_CALL(zeCommandListAppendWriteGlobalTimestamp, list_, next.ticks(), nullptr, 0,
                       nullptr);
    }
    signal(next.reached.get());
    needs_barrier_ = false;
    pending_.push_back(std::move(spare_.back()));
    spare_.pop_back();
    return pending_.back();
}

void level_zero_queue::finish() {
    mark(false);
    std::lock_guard const lock(mutex_);
    if (!pending_.empty()) {
        device_.wait_for(pending_.back()->native());
    }
    for (std::shared_ptr<list_mark> const& done : std::exchange(pending_, {})) {
        if (done.use_count() == 1) { // One that is still held must stay signalled.
            FFTRIG_ZE_CALL(zeEventHostReset, done->reached.get());
            spare_.push_back(done);
        }
    }
}

queue::identity level_zero_queue::identify() {
    return {reinterpret_cast<std::uintptr_t>(list_), 0};
}

void level_zero_queue::follow(event const* /*earlier*/) {
    std::lock_guard const lock(mutex_);
    needs_barrier_ = true;
}

/// A regular list may run again at any time.
void level_zero_queue::track(shared_event& last, used_memory const& /*used*/) {
    last = never_done();
}

} // namespace fftrig::ze
