#pragma once

#include <dlfcn.h>

#include <string>
#include <vector>

namespace fftrig {

/// A library found at run time. It is never unloaded, as handles may outlive any owner.
class shared_library {
  public:
    /// Takes the first name that loads.
    explicit shared_library(std::vector<std::string> const& names) {
        for (auto name = names.begin(); name != names.end() && handle_ == nullptr; ++name) {
            handle_ = dlopen(name->c_str(), RTLD_NOW | RTLD_LOCAL);
        }
    }

    explicit operator bool() const { return handle_ != nullptr; }

    /// Null if the library lacks the function.
    template <typename Function>
    [[nodiscard]] Function find(char const* name) const {
        return reinterpret_cast<Function>(dlsym(handle_, name));
    }

  private:
    void* handle_ = nullptr;
};

} // namespace fftrig
