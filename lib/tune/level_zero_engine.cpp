#include "fftrig/ze/tune.hpp"

#include "backends/level_zero/level_zero_device.hpp"
#include "core/text.hpp"
#include "tune/engine.hpp"

namespace fftrig::ze {

namespace {

using tune::action;
using tune::kernel_call;

/// An immediate list that runs its commands in order, as each is followed by a barrier.
class ordered_list {
  public:
    ordered_list(ze_context_handle_t context, ze_device_handle_t id)
        : context_(context),
          list_(make_immediate_list(context, id, ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS)) {}

    action submit(std::function<void(ze_command_list_handle_t)> const& append_command) {
        if (spare_.empty()) {
            spare_.push_back(std::make_shared<event>(make_event(context_)));
        }
        std::shared_ptr<event> const done = spare_.back();
        append_command(list_.get());
        FFTRIG_ZE_CALL(zeCommandListAppendBarrier, list_.get(), done->get(), 0, nullptr);
        spare_.pop_back();
        pending_.push_back(done);
        return {{done->get(), [done](void*) {}}};
    }

    void finish() {
        if (!pending_.empty()) {
            FFTRIG_ZE_CALL(zeEventHostSynchronize, pending_.back()->get(), UINT64_MAX);
        }
        for (std::shared_ptr<event> const& done : std::exchange(pending_, {})) {
            // Making events would count in a candidate's time. One that an action still holds must
            // stay signalled.
            if (done.use_count() == 1) {
                FFTRIG_ZE_CALL(zeEventHostReset, done->get());
                spare_.push_back(done);
            }
        }
    }

  private:
    using event = shared_handle<ze_event_handle_t>;

    ze_context_handle_t context_;
    std::vector<std::shared_ptr<event>> pending_;
    std::vector<std::shared_ptr<event>> spare_;
    shared_handle<ze_command_list_handle_t> list_;
};

ze_kernel_handle_t kernel_of(kernel_call const& call) {
    return static_cast<ze_kernel_handle_t>(call.kernel);
}

ze_kernel_properties_t properties_of(kernel_call const& call) {
    return query(FFTRIG_ZE(zeKernelGetProperties), kernel_of(call),
                 ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES);
}

/// Drivers differ in whether the kernel's own figure includes its arguments.
std::uint64_t local_bytes_of(kernel_call const& call) {
    std::uint64_t of_arguments = 0;
    for (kernel_call::value const& argument : call.arguments) {
        if (auto const* const local = std::get_if<kernel_call::local_bytes>(&argument)) {
            of_arguments += local->count;
        }
    }
    return std::max<std::uint64_t>(of_arguments, properties_of(call).localMemSize);
}

std::pair<std::size_t, void const*> size_and_value(device_pointer const& p) {
    return {sizeof(p.value), &p.value};
}

std::pair<std::size_t, void const*> size_and_value(std::span<std::byte const> scalar) {
    return {scalar.size(), scalar.data()};
}

std::pair<std::size_t, void const*> size_and_value(kernel_call::local_bytes local) {
    return {std::max<std::size_t>(local.count, 1), nullptr};
}

class level_zero_engine final : public tune::engine {
  public:
    level_zero_engine(ze_context_handle_t context, ze_device_handle_t id, std::size_t queues)
        : context_(context), id_(id), base_(context, id) {
        do {
            lists_.emplace_back(context, id);
        } while (lists_.size() < queues);
    }

    device& base() override { return base_; }
    [[nodiscard]] source_language language() const override { return source_language::opencl_c; }
    [[nodiscard]] std::size_t queue_count() const override { return lists_.size(); }

    device_memory allocate_unified(std::size_t bytes) override {
        return base_.allocate_shared(bytes);
    }

    action copy(std::size_t queue, device_pointer to, device_pointer from,
                std::size_t bytes) override {
        return lists_[queue].submit([&](ze_command_list_handle_t list) {
            FFTRIG_ZE_CALL(zeCommandListAppendMemoryCopy, list, to.value, from.value, bytes,
                           nullptr, 0, nullptr);
        });
    }

    action start(std::size_t queue, kernel_call const& call) override {
        set_arguments(call);
        return launch(queue, call);
    }

    tune::kernel_profile profile(std::size_t queue, kernel_call const& call) override {
        set_arguments(call);
        if (!stamps_) {
            stamps_ = allocate_host(context_, 2 * sizeof(std::uint64_t));
        }
        auto* const ticks = static_cast<std::uint64_t*>(stamps_.get());
        stamp(queue, &ticks[0]);
        launch(queue, call);
        stamp(queue, &ticks[1]);
        finish(queue);
        auto const kernel = properties_of(call);
        return {.device_seconds = clock_of(id_).seconds_between(ticks[0], ticks[1]),
                .local_bytes = local_bytes_of(call),
                .private_bytes = std::uint64_t{kernel.privateMemSize} + kernel.spillMemSize,
                .max_group_size = base_.properties().info.max_work_group_size};
    }

    void wait(void* event) override {
        FFTRIG_ZE_CALL(zeEventHostSynchronize, static_cast<ze_event_handle_t>(event), UINT64_MAX);
    }
    void finish(std::size_t queue) override { lists_[queue].finish(); }

  private:
    void set_arguments(kernel_call const& call) const {
        // A missing argument would keep its value from the launch before.
        if (std::uint32_t const count = properties_of(call).numKernelArgs;
            count != call.arguments.size()) {
            throw error(
                concat("the kernel takes ", count, " arguments, not ", call.arguments.size()),
                ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX);
        }
        for (std::uint32_t i = 0; i < call.arguments.size(); ++i) {
            auto const [size, value] =
                std::visit([](auto const& v) { return size_and_value(v); }, call.arguments[i]);
            FFTRIG_ZE_CALL(zeKernelSetArgumentValue, kernel_of(call), i, size, value);
        }
        if (local_bytes_of(call) > base_.properties().info.local_memory_size) {
            throw error("the kernel needs more local memory than the device has",
                        ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY);
        }
    }

    action launch(std::size_t queue, kernel_call const& call) {
        tune::extent const& global = call.size.global;
        tune::extent const& local = call.size.local;
        return lists_[queue].submit([&](ze_command_list_handle_t list) {
            append(list, kernel_of(call),
                   {global.x / local.x, global.y / local.y, global.z / local.z},
                   {local.x, local.y, local.z}, {});
        });
    }

    void stamp(std::size_t queue, std::uint64_t* to) {
        lists_[queue].submit([&](ze_command_list_handle_t list) {
            FFTRIG_ZE_CALL(zeCommandListAppendWriteGlobalTimestamp, list, to, nullptr, 0, nullptr);
        });
    }

    ze_context_handle_t context_;
    ze_device_handle_t id_;
    level_zero_device base_;
    shared_handle<void*> stamps_;
    std::vector<ordered_list> lists_;
};

} // namespace

tune::compute_device make_compute_device(ze_context_handle_t context, ze_device_handle_t device,
                                         std::size_t queues) {
    return tune::compute_device(std::make_shared<level_zero_engine>(context, device, queues));
}

} // namespace fftrig::ze
