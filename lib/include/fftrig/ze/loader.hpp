#pragma once

#include "fftrig/shared_handle.hpp"
#include "fftrig/ze/error.hpp"

#include <cstdint>
#include <vector>

// Level Zero without linking to it, so that one program starts on machines with and without it.
namespace fftrig::ze {

/// Throws `ze::error` if the machine has no loader, or the loader no such function.
void* loader_function(char const* name);

struct located_device {
    ze_driver_handle_t driver;
    ze_device_handle_t device;
};

/// The root devices of every driver. None if there is no loader or no driver.
std::vector<located_device> find_devices();

/// For memory and kernels alike, on the device's first group of compute engines.
shared_handle<ze_command_list_handle_t> make_immediate_list(ze_context_handle_t context,
                                                            ze_device_handle_t device,
                                                            ze_command_queue_mode_t mode);

/// A structure of the API that is zero apart from its type.
template <typename Structure>
Structure blank(ze_structure_type_t type) {
    Structure made{};
    made.stype = type;
    return made;
}

/// Calls one of the functions that fill in a structure.
template <typename Subject, typename Properties>
Properties query(ze_result_t (*get)(Subject, Properties*), Subject subject,
                 ze_structure_type_t type) {
    auto properties = blank<Properties>(type);
    check(get(subject, &properties), "a Level Zero query");
    return properties;
}

/// Calls one of the functions that tell a count, and then fill in that many entries.
template <typename Entry, typename Function, typename... Subject>
std::vector<Entry> query_list(Entry start, Function get, Subject... subject) {
    std::uint32_t count = 0;
    check(get(subject..., &count, nullptr), "a Level Zero query");
    std::vector<Entry> entries(count, start);
    check(get(subject..., &count, entries.data()), "a Level Zero query");
    return entries;
}

} // namespace fftrig::ze

/// The loader's function of this name. Each place of use looks it up once.
#define FFTRIG_ZE(name)                                                                            \
    ([] {                                                                                          \
        static void* const found = ::fftrig::ze::loader_function(#name);                           \
        return reinterpret_cast<decltype(&::name)>(found);                                         \
    }())

#define FFTRIG_ZE_CALL(name, ...) ::fftrig::ze::check(FFTRIG_ZE(name)(__VA_ARGS__), #name)
