#include "verify/device/level_zero_device.hpp"

#include "verify/device/opencl_prelude.hpp"

#include <fftrig/ze/device.hpp>
#include <fftrig/ze/make_plan.hpp>
#include <fftrig/ze/online_compiler.hpp>

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

namespace fftrig::verify {
namespace {

using ze::blank;

device_description describe(ze::located_device place, std::size_t index) {
    auto const identity = ze::query(FFTRIG_ZE(zeDeviceGetProperties), place.device,
                                    ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
    auto const driver = ze::query(FFTRIG_ZE(zeDriverGetProperties), place.driver,
                                  ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES);
    auto const features = ze::query(FFTRIG_ZE(zeDeviceGetModuleProperties), place.device,
                                    ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
    device_description described{.id = "level-zero:" + std::to_string(index),
                                 .name = identity.name,
                                 .driver = std::to_string(driver.driverVersion),
                                 .info = get_device_info(place.device),
                                 .largest_buffer_bytes = identity.maxMemAllocSize,
                                 .has_double = (features.flags & ZE_DEVICE_MODULE_FLAG_FP64) != 0};
    for (auto const& memory : ze::query_list(
             blank<ze_device_memory_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES),
             FFTRIG_ZE(zeDeviceGetMemoryProperties), place.device)) {
        described.memory_bytes += memory.totalSize;
    }
    for (auto const& cache : ze::query_list(
             blank<ze_device_cache_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES),
             FFTRIG_ZE(zeDeviceGetCacheProperties), place.device)) {
        described.cache_bytes = std::max(described.cache_bytes, cache.cacheSize);
    }
    return described;
}

shared_handle<ze_context_handle_t> make_context(ze_driver_handle_t driver) {
    auto const plain = blank<ze_context_desc_t>(ZE_STRUCTURE_TYPE_CONTEXT_DESC);
    ze_context_handle_t context = nullptr;
    FFTRIG_ZE_CALL(zeContextCreate, driver, &plain, &context);
    return {context, FFTRIG_ZE(zeContextDestroy)};
}

class plan_on_level_zero final : public device_plan {
  public:
    plan_on_level_zero(level_zero_plan plan, level_zero_device& dev)
        : plan_(std::move(plan)), device_(dev) {}
    ~plan_on_level_zero() override { device_.settle(); }

    void execute(buffer const& in, buffer const& out) override {
        device_.enqueue(
            [&](ze_command_list_handle_t) { plan_.execute(in.native(), out.native()); });
    }
    void set_workspace(buffer const& b) override { plan_.set_workspace(b.native()); }
    void set_user_data(buffer const& b) override { plan_.set_user_data(b.native()); }
    [[nodiscard]] std::size_t workspace_size() const override { return plan_.workspace_size(); }
    [[nodiscard]] std::string describe() const override { return plan_.describe(); }

  private:
    level_zero_plan plan_;
    level_zero_device& device_;
};

/// A module with the kernels that have been launched, which must outlive their commands.
class loaded_program {
  public:
    loaded_program(std::string const& source, level_zero_device& dev)
        : device_(dev), module_(ze::build_kernel_bundle(source, dev.context(), dev.id()),
                                FFTRIG_ZE(zeModuleDestroy)) {}
    ~loaded_program() { device_.settle(); }

    void launch(char const* name, std::size_t items,
                std::initializer_list<kernel_argument> arguments) {
        device_.enqueue([&](ze_command_list_handle_t list) {
            auto& kernel = kernels_[name];
            if (!kernel) {
                kernel = {ze::create_kernel(module_.get(), name), FFTRIG_ZE(zeKernelDestroy)};
            }
            std::uint32_t position = 0;
            for (auto const& a : arguments) {
                FFTRIG_ZE_CALL(zeKernelSetArgumentValue, kernel.get(), position++, a.size, a.data);
            }
            std::size_t const group =
                std::min<std::size_t>(256, device_.description().info.max_work_group_size);
            FFTRIG_ZE_CALL(zeKernelSetGroupSize, kernel.get(), group, 1, 1);
            ze_group_count_t const groups{static_cast<std::uint32_t>((items + group - 1) / group),
                                          1, 1};
            FFTRIG_ZE_CALL(zeCommandListAppendLaunchKernel, list, kernel.get(), &groups, nullptr, 0,
                           nullptr);
        });
    }

  private:
    level_zero_device& device_;
    shared_handle<ze_module_handle_t> module_;
    std::map<std::string, shared_handle<ze_kernel_handle_t>> kernels_;
};

} // namespace

std::vector<device_description> level_zero_device::list() {
    std::vector<device_description> found;
    for (auto const place : ze::find_devices()) {
        found.push_back(describe(place, found.size()));
    }
    return found;
}

level_zero_device::level_zero_device(std::size_t index)
    : place_(ze::find_devices().at(index)), description_(describe(place_, index)),
      context_(make_context(place_.driver)), finished_(ze::make_event(context())),
      list_(ze::make_immediate_list(context(), id(), ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS)) {}

void level_zero_device::enqueue(std::function<void(ze_command_list_handle_t)> const& append) {
    std::lock_guard const lock(list_mutex_);
    append(list_.get());
    FFTRIG_ZE_CALL(zeCommandListAppendBarrier, list_.get(), nullptr, 0, nullptr);
}

void level_zero_device::finish() {
    std::lock_guard const lock(list_mutex_);
    FFTRIG_ZE_CALL(zeCommandListAppendBarrier, list_.get(), finished_.get(), 0, nullptr);
    FFTRIG_ZE_CALL(zeEventHostSynchronize, finished_.get(),
                   std::numeric_limits<std::uint64_t>::max());
    FFTRIG_ZE_CALL(zeEventHostReset, finished_.get());
}

void level_zero_device::settle() noexcept {
    try {
        finish();
    } catch (std::exception const&) {
        // A device that is lost runs nothing more, and the next call reports it.
    }
}

buffer level_zero_device::allocate(std::size_t bytes) {
    bytes = std::max(bytes, sizeof(std::uint32_t));
    auto const kind = blank<ze_device_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
    void* memory = nullptr;
    FFTRIG_ZE_CALL(zeMemAllocDevice, context(), &kind, bytes, 64, id(), &memory);
    auto const release = [this](void* m) {
        settle();
        FFTRIG_ZE(zeMemFree)(context(), m);
    };
    return {{memory, release}, bytes};
}

void level_zero_device::transfer(void* to, void const* from, std::size_t bytes) {
    enqueue([&](ze_command_list_handle_t list) {
        FFTRIG_ZE_CALL(zeCommandListAppendMemoryCopy, list, to, from, bytes, nullptr, 0, nullptr);
    });
}

void level_zero_device::upload(buffer const& to, void const* from, std::size_t bytes) {
    transfer(to.native(), from, bytes);
    finish();
}

void level_zero_device::download(void* to, buffer const& from, std::size_t bytes) {
    transfer(to, from.native(), bytes);
    finish();
}

void level_zero_device::copy(buffer const& to, buffer const& from, std::size_t bytes) {
    transfer(to.native(), from.native(), bytes);
}

void level_zero_device::fill(buffer const& target, std::uint32_t word) {
    enqueue([&](ze_command_list_handle_t list) {
        FFTRIG_ZE_CALL(zeCommandListAppendMemoryFill, list, target.native(), &word, sizeof(word),
                       target.bytes, nullptr, 0, nullptr);
    });
}

std::uint64_t& level_zero_device::timestamp(std::size_t index) {
    constexpr std::size_t per_page = 512;
    if (index / per_page == timestamp_pages_.size()) {
        timestamp_pages_.push_back(ze::allocate_host(context(), per_page * sizeof(std::uint64_t)));
    }
    return static_cast<std::uint64_t*>(timestamp_pages_[index / per_page].get())[index % per_page];
}

void level_zero_device::mark() {
    enqueue([&](ze_command_list_handle_t list) {
        FFTRIG_ZE_CALL(zeCommandListAppendWriteGlobalTimestamp, list, &timestamp(marks_++), nullptr,
                       0, nullptr);
    });
}

double level_zero_device::take_timed_seconds() {
    std::size_t const marks = std::exchange(marks_, 0);
    finish();
    ze::device_clock const clock = ze::clock_of(id());
    double seconds = 0;
    for (std::size_t i = 0; i + 1 < marks; i += 2) {
        seconds += clock.seconds_between(timestamp(i), timestamp(i + 1));
    }
    return seconds;
}

program level_zero_device::compile(std::string const& source) {
    return [built = std::make_shared<loaded_program>(opencl_prelude + source, *this)](
               auto... call) { built->launch(call...); };
}

std::unique_ptr<device_plan> level_zero_device::make_plan(configuration const& cfg,
                                                          plan_options const& options) {
    return std::make_unique<plan_on_level_zero>(
        fftrig::make_plan(cfg, list_.get(), context(), id(), options), *this);
}

void level_zero_device::warm_cache(std::vector<configuration> const& cfgs, jit_cache* cache) {
    fftrig::warm_cache(cfgs, context(), id(), cache);
}

aot_binary level_zero_device::compile_aot(std::vector<configuration> const& cfgs) {
    return ze::compile_aot(cfgs, context(), id());
}

aot_module level_zero_device::create_aot_module(std::vector<std::uint8_t> const& bundle) {
    return ze::create_aot_module(bundle.data(), bundle.size(), module_format::native, context(),
                                 id());
}

std::vector<std::uint8_t> level_zero_device::compile_to_native(std::string const& source) {
    shared_handle<ze_module_handle_t> const built(ze::build_kernel_bundle(source, context(), id()),
                                                  FFTRIG_ZE(zeModuleDestroy));
    return ze::get_native_binary(built.get());
}

} // namespace fftrig::verify
