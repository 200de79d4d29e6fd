#include "preload/interposing.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace fftrig::preload {

namespace {

void* library_of(void* address) {
    Dl_info info{};
    return dladdr(address, &info) != 0 ? info.dli_fbase : nullptr;
}

/// Python loads its modules, and so their libraries, outside the scope that RTLD_NEXT searches.
void* in_any_loaded_library(char const* name) {
    std::vector<std::string> paths;
    dl_iterate_phdr(
        [](dl_phdr_info* info, std::size_t, void* all) {
            static_cast<std::vector<std::string>*>(all)->emplace_back(info->dlpi_name);
            return 0;
        },
        &paths);
    for (std::string const& path : paths) {
        void* const handle = path.empty() ? nullptr : dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
        void* const found = handle != nullptr ? dlsym(handle, name) : nullptr;
        if (found != nullptr &&
            library_of(found) != library_of(reinterpret_cast<void*>(library_of))) {
            return found; // The handle stays open, so the function stays where it is.
        }
        if (handle != nullptr) {
            dlclose(handle);
        }
    }
    return nullptr;
}

} // namespace

void* real_function(char const* name) {
    void* found = dlsym(RTLD_NEXT, name);
    found = found != nullptr ? found : in_any_loaded_library(name);
    if (found == nullptr) {
        std::fprintf(stderr, "fftrig: the program called %s, which none of its libraries has\n",
                     name);
        std::abort();
    }
    return found;
}

} // namespace fftrig::preload
