#pragma once

#include "core/text.hpp"
#include "fftrig/fftrig.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

// What every function of the C API does as it is entered and left.
namespace fftrig::c {

struct failure : std::runtime_error {
    failure(fftrig_status status, std::string const& cause)
        : runtime_error(cause), status(status) {}

    fftrig_status status;
};

/// Drivers are about to be used, so a child of this process can use none.
void note_use_of_drivers();
bool is_forked_child();

/// Keeps the message of the exception that is being handled.
fftrig_status status_of_exception() noexcept;

template <typename Work>
fftrig_status guarded(Work const& work) noexcept {
    try {
        if (is_forked_child()) {
            throw failure(FFTRIG_FORKED,
                          "this process was forked after its parent had opened a device, and no "
                          "driver survives that; fork first, or start a new process");
        }
        work();
        return FFTRIG_SUCCESS;
    } catch (...) {
        return status_of_exception();
    }
}

template <typename T>
T* required(T* pointer, char const* name) {
    if (pointer == nullptr) {
        throw std::invalid_argument(concat(name, " is null"));
    }
    return pointer;
}

/// Reads the struct of an older or a newer header. `first_size` is what it had when it appeared.
template <typename Struct>
Struct read_struct(Struct const* given, char const* name, std::size_t first_size) {
    constexpr std::size_t most_size = 4096;
    if (given->size < first_size || given->size > most_size) {
        throw std::invalid_argument(
            concat(name, ".size is ", given->size, "; set it to the sizeof the struct"));
    }
    auto const* const bytes = reinterpret_cast<char const*>(given);
    std::size_t const known = std::min(given->size, sizeof(Struct));
    if (std::any_of(bytes + known, bytes + given->size, [](char each) { return each != 0; })) {
        throw std::invalid_argument(
            concat(name, " sets a member that this version of fftrig lacks"));
    }
    Struct read{};
    std::memcpy(&read, given, known);
    return read;
}

} // namespace fftrig::c
