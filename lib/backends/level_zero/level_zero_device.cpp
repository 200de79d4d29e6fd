#include "backends/level_zero/level_zero_device.hpp"

#include "core/hash.hpp"
#include "core/text.hpp"
#include "fftrig/ze/device.hpp"
#include "fftrig/ze/online_compiler.hpp"

#include <cstdio>
#include <limits>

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
    return {get_device_info(id),
            get_device_id(id),
            stable_hash(concat(reinterpret_cast<std::uintptr_t>(context), ' ',
                               reinterpret_cast<std::uintptr_t>(id))),
            memory_bytes,
            identity_of(id).maxMemAllocSize,
            (features.flags & ZE_DEVICE_MODULE_FLAG_FP64) != 0};
}

std::array<std::uint32_t, 3> narrowed(std::array<std::uint64_t, 3> const& extents) {
    if (std::max({extents[0], extents[1], extents[2]}) >
        std::numeric_limits<std::uint32_t>::max()) {
        throw error(concat("a launch of ", join(extents, " by "), " is too large for Level Zero"),
                    ZE_RESULT_ERROR_UNSUPPORTED_SIZE);
    }
    return {static_cast<std::uint32_t>(extents[0]), static_cast<std::uint32_t>(extents[1]),
            static_cast<std::uint32_t>(extents[2])};
}

} // namespace

shared_handle<module_handle_t> own_module(ze_module_handle_t mod) {
    return {reinterpret_cast<module_handle_t>(mod), [mod](module_handle_t) {
                FFTRIG_ZE(zeModuleDestroy)(mod);
            }};
}

level_zero_device::level_zero_device(ze_context_handle_t context, ze_device_handle_t id)
    : context_(context), id_(id), properties_(properties_of(context, id)) {}

shared_handle<module_handle_t> level_zero_device::build(std::string const& source) {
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
    if (model >= 0x0bd5 && model <= 0x0bdb) {
        return "pvc";
    }
    std::array<char, 16> text{};
    std::snprintf(text.data(), text.size(), "0x%04x", model);
    return text.data();
}

/// A device does not tell its driver, so this names them all.
std::string level_zero_device::toolchain() const {
    std::string text = "Level Zero";
    for (auto* driver : query_list(ze_driver_handle_t{}, FFTRIG_ZE(zeDriverGet))) {
        text += concat(' ', query(FFTRIG_ZE(zeDriverGetProperties), driver,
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

shared_handle<module_handle_t> level_zero_device::load(std::span<std::uint8_t const> binary,
                                                       module_format format) {
    return own_module(build_kernel_bundle(binary.data(), binary.size(), format, context_, id_));
}

kernel_handle level_zero_device::find_kernel(shared_handle<module_handle_t> const& mod,
                                             std::string const& name,
                                             std::uint64_t /*local_bytes*/) {
    ze_kernel_handle_t kernel =
        create_kernel(reinterpret_cast<ze_module_handle_t>(mod.get()), name);
    return {kernel, [kernel, mod](void*) { FFTRIG_ZE(zeKernelDestroy)(kernel); }};
}

device_memory level_zero_device::allocate(std::size_t bytes) {
    auto const kind = blank<ze_device_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
    void* memory = nullptr;
    ze_result_t const result =
        FFTRIG_ZE(zeMemAllocDevice)(context_, &kind, bytes, usm_alignment, id_, &memory);
    return own(memory, result, "zeMemAllocDevice");
}

device_memory level_zero_device::allocate_shared(std::size_t bytes) {
    auto const here = blank<ze_device_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
    auto const host = blank<ze_host_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
    void* memory = nullptr;
    ze_result_t const result =
        FFTRIG_ZE(zeMemAllocShared)(context_, &here, &host, bytes, usm_alignment, id_, &memory);
    return own(memory, result, "zeMemAllocShared");
}

device_memory level_zero_device::own(void* memory, ze_result_t result, char const* call) const {
    if (result == ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY ||
        result == ZE_RESULT_ERROR_UNSUPPORTED_SIZE) {
        return {};
    }
    check(result, call);
    return {{memory}, [context = context_](device_pointer p) {
                FFTRIG_ZE(zeMemFree)(context, p.value);
            }};
}

ze_command_list_handle_t level_zero_device::own_list() {
    if (!own_list_) {
        own_list_ = make_immediate_list(context_, id_, ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS);
    }
    return own_list_.get();
}

void level_zero_device::upload(device_pointer to, std::span<std::byte const> bytes) {
    FFTRIG_ZE_CALL(zeCommandListAppendMemoryCopy, own_list(), to.value, bytes.data(), bytes.size(),
                   nullptr, 0, nullptr);
}

void level_zero_device::run_now(launch const& work) {
    append(own_list(), work, {});
}

void append(ze_command_list_handle_t list, launch const& work,
            std::span<ze_event_handle_t> wait_for) {
    auto* const kernel = static_cast<ze_kernel_handle_t>(work.kernel);
    std::uint32_t position = 0;
    work.for_each_argument([&]<typename T>(T const& argument) {
        if constexpr (std::is_same_v<T, device_pointer>) {
            FFTRIG_ZE_CALL(zeKernelSetArgumentValue, kernel, position++, sizeof(void*),
                           &argument.value);
        } else {
            FFTRIG_ZE_CALL(zeKernelSetArgumentValue, kernel, position++, sizeof(T), &argument);
        }
    });
    append(list, kernel, work.grid(), work.block(), wait_for);
}

void append(ze_command_list_handle_t list, ze_kernel_handle_t kernel,
            std::array<std::uint64_t, 3> const& grid, std::array<std::uint64_t, 3> const& block,
            std::span<ze_event_handle_t> wait_for) {
    auto const items = narrowed(block);
    FFTRIG_ZE_CALL(zeKernelSetGroupSize, kernel, items[0], items[1], items[2]);
    auto const counts = narrowed(grid);
    ze_group_count_t const groups{counts[0], counts[1], counts[2]};
    FFTRIG_ZE_CALL(zeCommandListAppendLaunchKernel, list, kernel, &groups, nullptr,
                   static_cast<std::uint32_t>(wait_for.size()),
                   wait_for.empty() ? nullptr : wait_for.data());
}

} // namespace ze

} // namespace fftrig
