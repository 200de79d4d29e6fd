#pragma once

#include <cstddef>

namespace fftrig {

enum class kernel_language { opencl_c };

/// Source code with callbacks that replace a plan's reads of its input or writes of its output.
/// The text is copied at plan creation. docs/callbacks.md has the signatures and the subset of
/// OpenCL C that also runs on CUDA.
struct user_module {
    char const* data = nullptr;
    std::size_t length = 0;
    char const* load_function = nullptr;
    char const* store_function = nullptr;
    kernel_language language = kernel_language::opencl_c;
    /// The callbacks take a last `global void* user`, which the plan's `set_user_data` supplies.
    bool takes_user_data = false;

    explicit operator bool() const noexcept {
        return load_function != nullptr || store_function != nullptr;
    }
};

} // namespace fftrig
