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

/// One that the host can wait for. It keeps a pool of its own.
shared_handle<ze_event_handle_t> make_event(ze_context_handle_t context);

/// Memory of the host that the context's devices can write, as timestamps need.
shared_handle<void*> allocate_host(ze_context_handle_t context, std::size_t bytes);

/// The counter behind `zeCommandListAppendWriteGlobalTimestamp`.
struct device_clock {
    double tick_seconds;
    std::uint64_t valid_bits; ///< A mask. The counter wraps around beyond it.

    [[nodiscard]] double seconds_between(std::uint64_t start, std::uint64_t stop) const {
        return static_cast<double>((stop - start) & valid_bits) * tick_seconds;
    }
};

device_clock clock_of(ze_device_handle_t device);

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
