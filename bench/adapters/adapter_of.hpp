#pragma once

// Turns C++ classes that throw into the C interface.

#include "problem.hpp"

#include <dlfcn.h>

#include <cstdio>
#include <list>
#include <string>

namespace fftrig::adapters {

template <typename Work>
fftrig_adapter_status status_of(char* message, Work const& work) {
    try {
        work();
        return FFTRIG_ADAPTER_OK;
    } catch (std::exception const& error) {
        std::snprintf(message, FFTRIG_ADAPTER_MESSAGE_SIZE, "%s", error.what());
        return dynamic_cast<refusal const*>(&error) != nullptr ? FFTRIG_ADAPTER_UNSUPPORTED
                                                               : FFTRIG_ADAPTER_FAILED;
    }
}

/// A `Library` is made from the request, and has `back_end`, `features`, `stores_plans` and
/// `version()`. A `Plan` is made from the library and the problem, and has `execute()`.
template <typename Library, typename Plan>
class adapter_of : public fftrig_adapter {
  public:
    static fftrig_adapter const* open(fftrig_adapter_request const& request, char* message) {
        static std::list<adapter_of> opened; // One for each version of the library in the race.
        auto const status = status_of(message, [&] { opened.emplace_back(request); });
        return status == FFTRIG_ADAPTER_OK ? &opened.back() : nullptr;
    }

    explicit adapter_of(fftrig_adapter_request const& request)
        : fftrig_adapter{}, library_(request), version_(library_.version()) {
        version = FFTRIG_ADAPTER_VERSION;
        library_version = version_.c_str();
        back_end = Library::back_end;
        features = Library::features;
        stores_plans = Library::stores_plans;
        plan = [](fftrig_adapter const* self, problem const* p, void** made, char* message) {
            Library const& library = static_cast<adapter_of const*>(self)->library_;
            return status_of(message, [&] { *made = new Plan(library, *p); });
        };
        execute = [](void* made, char* message) {
            return status_of(message, [&] { static_cast<Plan*>(made)->execute(); });
        };
        if constexpr (requires(Plan & made) { made.deliver(); }) {
            deliver = [](void* made, char* message) {
                return status_of(message, [&] { static_cast<Plan*>(made)->deliver(); });
            };
        }
        destroy = [](void* made) { delete static_cast<Plan*>(made); };
    }

  private:
    Library library_;
    std::string version_;
};

/// The result of `dlopen` or `dlsym`, or else their error.
inline void* loaded(void* result) {
    if (result == nullptr) {
        char const* const error = dlerror();
        throw std::runtime_error(error != nullptr ? error : "the library cannot be loaded");
    }
    return result;
}

/// A function of a library that was loaded at run time.
template <typename Function>
Function* symbol_of(void* library, std::string const& name) {
    return reinterpret_cast<Function*>(loaded(dlsym(library, name.c_str())));
}

} // namespace fftrig::adapters
