// Stands for a loader of version 1.10 or later, with one driver and one device. It has no
// `zeDriverGet`, so that a call of it fails.
#include <level_zero/ze_api.h>

namespace {

int only_object = 0;

template <typename Handle>
ze_result_t list_one(uint32_t* count, Handle* handles) {
    *count = 1;
    if (handles != nullptr) {
        *handles = reinterpret_cast<Handle>(&only_object);
    }
    return ZE_RESULT_SUCCESS;
}

} // namespace

// Under another name in C++, since newer headers declare it with their own structure.
extern "C" ze_result_t init_drivers(uint32_t*, ze_driver_handle_t*, void*) __asm__("zeInitDrivers");

ze_result_t init_drivers(uint32_t* count, ze_driver_handle_t* drivers, void* /*types*/) {
    return list_one(count, drivers);
}

ze_result_t zeDeviceGet(ze_driver_handle_t, uint32_t* count, ze_device_handle_t* devices) {
    return list_one(count, devices);
}

ze_result_t zeDriverGetApiVersion(ze_driver_handle_t, ze_api_version_t* version) {
    *version = ZE_API_VERSION_1_3;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetProperties(ze_device_handle_t, ze_device_properties_t* properties) {
    properties->timerResolution = 4;
    return ZE_RESULT_SUCCESS;
}
