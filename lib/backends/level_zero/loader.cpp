#include "fftrig/ze/loader.hpp"

#include "core/text.hpp"
#include "runtime/shared_library.hpp"

#include <algorithm>

namespace fftrig::ze {

namespace {

shared_library const& loader() {
    static shared_library const loaded({"libze_loader.so.1"});
    return loaded;
}

std::uint32_t compute_ordinal(ze_device_handle_t device) {
    auto const groups = query_list(blank<ze_command_queue_group_properties_t>(
                                       ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES),
                                   FFTRIG_ZE(zeDeviceGetCommandQueueGroupProperties), device);
    for (std::uint32_t ordinal = 0; ordinal < groups.size(); ++ordinal) {
        if ((groups[ordinal].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE) != 0) {
            return ordinal;
        }
    }
    throw error("the device has no compute engine", ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
}

/// The specification forbids `zeDriverGet` in a process that calls `zeInitDrivers`, as SYCL does,
/// so the old way is only for a loader or a driver from before version 1.10.
std::vector<ze_driver_handle_t> gpu_drivers() {
    // Spelt out, since older headers lack it.
    struct driver_types {
        std::uint32_t stype = 0x00020021; // ZE_STRUCTURE_TYPE_INIT_DRIVER_TYPE_DESC
        void const* next = nullptr;
        std::uint32_t flags = 1; // ZE_INIT_DRIVER_TYPE_FLAG_GPU
    } gpus;
    if (!loader()) {
        return {};
    }
    using init_drivers = ze_result_t (*)(std::uint32_t*, ze_driver_handle_t*, driver_types*);
    auto const init = loader().find<init_drivers>("zeInitDrivers");
    if (std::uint32_t count = 0;
        init != nullptr && init(&count, nullptr, &gpus) == ZE_RESULT_SUCCESS && count > 0) {
        return query_list(ze_driver_handle_t{}, [&](auto... list) { return init(list..., &gpus); });
    }
    if (FFTRIG_ZE(zeInit)(ZE_INIT_FLAG_GPU_ONLY) != ZE_RESULT_SUCCESS) {
        return {};
    }
    return query_list(ze_driver_handle_t{}, FFTRIG_ZE(zeDriverGet));
}

/// A device does not tell its driver, so this is the oldest version among them all.
ze_api_version_t oldest_api_version() {
    auto oldest = ZE_API_VERSION_CURRENT;
    for (auto* driver : gpu_drivers()) {
        ze_api_version_t version{};
        FFTRIG_ZE_CALL(zeDriverGetApiVersion, driver, &version);
        oldest = std::min(oldest, version);
    }
    return oldest;
}

} // namespace

void* loader_function(char const* name) {
    if (!loader()) {
        throw error("this machine has no Level Zero loader (libze_loader.so.1)",
                    ZE_RESULT_ERROR_UNINITIALIZED);
    }
    void* const function = loader().find<void*>(name);
    if (function == nullptr) {
        throw error(concat("the Level Zero loader lacks ", name),
                    ZE_RESULT_ERROR_UNSUPPORTED_VERSION);
    }
    return function;
}

std::vector<located_device> find_devices() {
    std::vector<located_device> found;
    for (auto* driver : gpu_drivers()) {
        for (auto* device : query_list(ze_device_handle_t{}, FFTRIG_ZE(zeDeviceGet), driver)) {
            found.push_back({driver, device});
        }
    }
    return found;
}

shared_handle<ze_command_list_handle_t> make_immediate_list(ze_context_handle_t context,
                                                            ze_device_handle_t device,
                                                            ze_command_queue_mode_t mode) {
    auto queue = blank<ze_command_queue_desc_t>(ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC);
    queue.ordinal = compute_ordinal(device);
    queue.mode = mode;
    ze_command_list_handle_t list = nullptr;
    FFTRIG_ZE_CALL(zeCommandListCreateImmediate, context, device, &queue, &list);
    return {list, FFTRIG_ZE(zeCommandListDestroy)};
}

shared_handle<ze_event_handle_t> make_event(ze_context_handle_t context) {
    auto room = blank<ze_event_pool_desc_t>(ZE_STRUCTURE_TYPE_EVENT_POOL_DESC);
    room.flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE;
    room.count = 1;
    ze_event_pool_handle_t made = nullptr;
    FFTRIG_ZE_CALL(zeEventPoolCreate, context, &room, 0, nullptr, &made);
    shared_handle<ze_event_pool_handle_t> const pool(made, FFTRIG_ZE(zeEventPoolDestroy));

    auto scopes = blank<ze_event_desc_t>(ZE_STRUCTURE_TYPE_EVENT_DESC);
    scopes.signal = scopes.wait = ZE_EVENT_SCOPE_FLAG_HOST;
    ze_event_handle_t event = nullptr;
    FFTRIG_ZE_CALL(zeEventCreate, pool.get(), &scopes, &event);
    return {event, [pool](ze_event_handle_t e) { FFTRIG_ZE(zeEventDestroy)(e); }};
}

shared_handle<void*> allocate_host(ze_context_handle_t context, std::size_t bytes) {
    auto const kind = blank<ze_host_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
    void* memory = nullptr;
    FFTRIG_ZE_CALL(zeMemAllocHost, context, &kind, bytes, 64, &memory);
    return {memory, [context](void* p) { FFTRIG_ZE(zeMemFree)(context, p); }};
}

device_clock clock_of(ze_device_handle_t device) {
    // Before version 1.2 there is only the tick, rounded to whole nanoseconds.
    bool const in_hertz = oldest_api_version() >= ZE_API_VERSION_1_2;
    auto const timer = query(FFTRIG_ZE(zeDeviceGetProperties), device,
                             in_hertz ? ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2
                                      : ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
    auto const resolution = static_cast<double>(timer.timerResolution);
    return {in_hertz ? 1 / resolution : resolution * 1e-9,
            ~std::uint64_t{0} >> (64 - std::clamp(timer.timestampValidBits, 1U, 64U))};
}

} // namespace fftrig::ze
