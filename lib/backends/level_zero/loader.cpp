#include "fftrig/ze/loader.hpp"

#include "core/text.hpp"
#include "runtime/shared_library.hpp"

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
    if (!loader() || FFTRIG_ZE(zeInit)(ZE_INIT_FLAG_GPU_ONLY) != ZE_RESULT_SUCCESS) {
        return found;
    }
    for (auto* driver : query_list(ze_driver_handle_t{}, FFTRIG_ZE(zeDriverGet))) {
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

} // namespace fftrig::ze
