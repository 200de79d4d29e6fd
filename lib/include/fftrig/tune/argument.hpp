#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace fftrig::tune {

/// Something to pass to a kernel. Make one with the functions below. Copies are cheap.
struct argument {
    enum class kind { scalar, local_memory, buffer, unified_buffer, user_buffer };

    kind what = kind::scalar;
    std::size_t bytes = 0;
    /// A scalar's value, or what a buffer holds at the start of each run.
    std::shared_ptr<void const> contents = {};
    void* user_memory = nullptr;
    bool is_buffer_object = false; ///< `user_memory` is a `cl_mem`, and not an address.
    /// Bytes from `user_memory` to the pointer that a transform gets. Your own kernels ignore it.
    std::size_t offset = 0;
};

using argument_map = std::map<std::string, argument>;

/// The type must have the size of the kernel's parameter.
template <typename T>
argument scalar(T const& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    return {argument::kind::scalar, sizeof(T), std::make_shared<T const>(value)};
}

/// A kernel in OpenCL C receives a `local` pointer. One in CUDA receives an `unsigned`: the offset
/// in bytes, a multiple of 16, into its `extern __shared__` array.
inline argument local_memory(std::size_t bytes) {
    return {argument::kind::local_memory, bytes};
}

/// Device memory that holds these values at the start of each run.
template <typename T>
argument buffer(std::vector<T> values) {
    static_assert(std::is_trivially_copyable_v<T>);
    auto const owner = std::make_shared<std::vector<T> const>(std::move(values));
    return {argument::kind::buffer, owner->size() * sizeof(T), {owner, owner->data()}};
}

/// A `buffer` that the host can address too. On OpenCL that takes fine-grained SVM.
template <typename T>
argument unified_buffer(std::vector<T> values) {
    argument made = buffer(std::move(values));
    made.what = argument::kind::unified_buffer;
    return made;
}

/// Device memory that is never reset. Do not check a result in it: it may be an earlier run's.
inline argument scratch_buffer(std::size_t bytes) {
    return {argument::kind::buffer, bytes};
}

/// Your own device memory, by its address. The tuner neither resets nor frees it.
inline argument user_buffer(void* address, std::size_t bytes) {
    return {argument::kind::user_buffer, bytes, {}, address};
}

} // namespace fftrig::tune
