#pragma once

#include "fftrig/cl/error.hpp"

#include <string>
#include <vector>

namespace fftrig::cl {

/// Calls one of the `clGet...Info` functions, whose leading arguments are `subject`.
template <typename T, typename Function, typename... Subject>
T query(Function get, Subject... subject) {
    T value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers.
    check(get(subject..., sizeof(T), &value, nullptr), "an OpenCL query");
    return value;
}

template <typename T, typename Function, typename... Subject>
std::vector<T> query_list(Function get, Subject... subject) {
    std::size_t bytes = 0;
    check(get(subject..., 0, nullptr, &bytes), "an OpenCL query");
    // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers.
    std::vector<T> values(bytes / sizeof(T));
    check(get(subject..., bytes, values.data(), nullptr), "an OpenCL query");
    return values;
}

template <typename Function, typename... Subject>
std::string query_text(Function get, Subject... subject) {
    std::vector<char> text = query_list<char>(get, subject...);
    text.push_back('\0');
    return text.data();
}

} // namespace fftrig::cl
