#include "backends/level_zero/level_zero_device.hpp"

#include "backends/level_zero/level_zero_queue.hpp"
#include "backends/level_zero/ocloc.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "fftrig/ze/device.hpp"
#include "fftrig/ze/online_compiler.hpp"

#include <cstdio>

namespace fftrig {

namespace {

ze_device_properties_t identity_of(ze_device_handle_t device) {
    return ze::query(FFTRIG_ZE(zeDeviceGetProperties), device, ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
}

device_type type_of(ze_device_handle_t device) {
    switch (identity_of(device).type) {
    case ZE_DEVICE_TYPE_GPU:
        return device_type::gpu;
    case ZE_DEVICE_TYPE_CPU:
        return device_type::cpu;
    default:
        return device_type::custom;
    }
}

} // namespace

device_info get_device_info(ze_device_handle_t device) {
    auto const limits = ze::query(FFTRIG_ZE(zeDeviceGetComputeProperties), device,
                                  ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES);
    return {std::min(limits.maxTotalGroupSize, limits.maxGroupSizeX),
            {limits.subGroupSizes, limits.subGroupSizes + limits.numSubGroupSizes},
            limits.maxSharedLocalMemory,
            type_of(device)};
}

std::uint64_t get_device_id(ze_device_handle_t device) {
    auto const identity = identity_of(device);
    return std::uint64_t{identity.vendorId} << 32 | identity.deviceId;
}

namespace ze {

namespace {

constexpr std::size_t usm_alignment = 64;

device_properties properties_of(ze_context_handle_t context, ze_device_handle_t id) {
    std::uint64_t memory_bytes = 0;
    for (auto const& memory : query_list(
             blank<ze_device_memory_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES),
             FFTRIG_ZE(zeDeviceGetMemoryProperties), id)) {
        memory_bytes += memory.totalSize;
    }
    auto const features = query(FFTRIG_ZE(zeDeviceGetModuleProperties), id,
                                ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
    return {{get_device_info(id)},
            get_device_id(id),
            context_id_of(context, id),
            memory_bytes,
            identity_of(id).maxMemAllocSize,
            (features.flags & ZE_DEVICE_MODULE_FLAG_FP64) != 0,
            true};
}

shared_module own_module(ze_module_handle_t mod) {
    return {reinterpret_cast<module_handle_t>(mod), [mod](module_handle_t) {
                FFTRIG_ZE(zeModuleDestroy)(mod);
            }};
}

} // namespace

level_zero_device::level_zero_device(ze_context_handle_t context, ze_device_handle_t id,
                                     shared_handle<ze_context_handle_t> owner)
    : context_(context), id_(id), owner_(std::move(owner)),
      properties_(properties_of(context, id)) {}

shared_module level_zero_device::build(std::string const& source) {
    return own_module(build_kernel_bundle(source, context_, id_));
}

/// The device type that `compile_aot` would be given on a machine without the GPU.
std::string level_zero_device::architecture() const {
    constexpr std::uint32_t intel = 0x8086;
    auto const identity = identity_of(id_);
    std::uint32_t const model = identity.deviceId;
    if (identity.vendorId != intel) {
        return identity.name;
    }
    std::array<char, 16> text{};
    std::snprintf(text.data(), text.size(), "0x%04x", model);
    return family_of(text.data());
}

/// A device does not tell its driver, so this names them all.
std::string level_zero_device::toolchain() const {
    std::string text = "Level Zero";
    for (located_device const found : find_devices()) {
        text += concat(' ', query(FFTRIG_ZE(zeDriverGetProperties), found.driver,
                                  ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES)
                                .driverVersion);
    }
    return text;
}

std::vector<std::uint8_t>
level_zero_device::build_binary(std::string const& source,
                                std::span<generated_kernel const> /*kernels*/) {
    return get_native_binary(reinterpret_cast<ze_module_handle_t>(build(source).get()));
}

shared_module level_zero_device::load(std::span<std::uint8_t const> binary, module_format format) {
    return own_module(build_kernel_bundle(binary.data(), binary.size(), format, context_, id_));
}

kernel_handle level_zero_device::find_kernel(shared_module const& mod, std::string const& name,
                                             kernel_needs needs) {
    auto const kernel = std::make_shared<level_zero_kernel>();
    kernel->mod = mod;
    kernel->native = {create_kernel(reinterpret_cast<ze_module_handle_t>(mod.get()), name),
                      FFTRIG_ZE(zeKernelDestroy)};
    kernel->properties = query(FFTRIG_ZE(zeKernelGetProperties), kernel->native.get(),
                               ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES);
    if (needs.threads > 0) {
        require_fit(needs, needs.threads, kernel->properties.localMemSize, properties_.info);
    }
    return kernel;
}

kernel_resources level_zero_device::resources_of(launch const& work) const {
    ze_kernel_properties_t const& kernel = static_cast<level_zero_kernel*>(work.kernel)->properties;
    u64 local_bytes = kernel.localMemSize;
    for (launch_argument const& argument : work.arguments) {
        auto const* const local = std::get_if<local_array>(&argument);
        local_bytes += local != nullptr ? local->bytes : 0;
    }
    return {local_bytes, u64{kernel.privateMemSize} + kernel.spillMemSize,
            properties_.info.max_work_group_size};
}

device_memory level_zero_device::allocate(std::size_t bytes, memory_kind kind) {
    auto const here = blank<ze_device_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
    auto const host = blank<ze_host_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
    void* memory = nullptr;
    ze_result_t const result =
        kind == memory_kind::unified
            ? FFTRIG_ZE(zeMemAllocShared)(context_, &here, &host, bytes, usm_alignment, id_,
                                          &memory)
            : FFTRIG_ZE(zeMemAllocDevice)(context_, &here, bytes, usm_alignment, id_, &memory);
    if (result == ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY ||
        result == ZE_RESULT_ERROR_UNSUPPORTED_SIZE) {
        return {};
    }
    check(result, "allocating memory");
    return {{memory}, [context = context_](device_pointer p) {
                FFTRIG_ZE(zeMemFree)(context, p.value);
            }};
}

region level_zero_device::locate(device_pointer p, std::uint64_t needed) const {
    auto const end_of_range = [&](std::uint64_t address) {
        void* begin = nullptr;
        std::size_t size = 0;
        auto const result = FFTRIG_ZE(zeMemGetAddressRange)(
            context_, reinterpret_cast<void*>(address), &begin, &size);
        return result == ZE_RESULT_SUCCESS ? reinterpret_cast<std::uintptr_t>(begin) + size : 0;
    };
    // Mapped ranges may continue one another.
    region found = device::locate(p, needed);
    if (u64 const end = end_of_range(found.start);
        end > found.start && end < found.start + needed && end_of_range(end) == 0) {
        found.bytes = end - found.start;
    }
    return found;
}

std::unique_ptr<queue> level_zero_device::make_queue(bool /*follows_default_stream*/) {
    return std::make_unique<level_zero_queue>(*this);
}

std::unique_ptr<queue> level_zero_device::borrow_queue(void* native) {
    return std::make_unique<level_zero_queue>(*this, static_cast<ze_command_list_handle_t>(native),
                                              std::span<ze_event_handle_t>());
}

void level_zero_device::wait_for(void* native_event) {
    FFTRIG_ZE_CALL(zeEventHostSynchronize, static_cast<ze_event_handle_t>(native_event),
                   UINT64_MAX);
}

std::vector<listed_device> list_devices() {
    std::vector<listed_device> found;
    for (located_device const place : find_devices()) {
        u64 cache_bytes = 0;
        for (auto const& cache : query_list(
                 blank<ze_device_cache_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES),
                 FFTRIG_ZE(zeDeviceGetCacheProperties), place.device)) {
            cache_bytes = std::max(cache_bytes, cache.cacheSize);
        }
        auto const open = [place](bool /*makes_current*/) {
            auto const plain = blank<ze_context_desc_t>(ZE_STRUCTURE_TYPE_CONTEXT_DESC);
            ze_context_handle_t context = nullptr;
            FFTRIG_ZE_CALL(zeContextCreate, place.driver, &plain, &context);
            return std::make_shared<level_zero_device>(
                context, place.device, shared_handle(context, FFTRIG_ZE(zeContextDestroy)));
        };
        auto const driver = query(FFTRIG_ZE(zeDriverGetProperties), place.driver,
                                  ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES);
        found.push_back({identity_of(place.device).name, concat(driver.driverVersion),
                         properties_of(nullptr, place.device), cache_bytes, open});
    }
    return found;
}

} // namespace ze

} // namespace fftrig
