#include "bench/libraries/shared_objects.hpp"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

#include <algorithm>
#include <filesystem>

namespace fftrig::bench {
namespace {

void* or_throw(void* handle) {
    if (handle == nullptr) {
        throw std::runtime_error(dlerror());
    }
    return handle;
}

link_map const* link_map_of(void* handle) {
    link_map* map = nullptr;
    dlinfo(handle, RTLD_DI_LINKMAP, &map);
    return map;
}

} // namespace

needed_files needs_of(std::string const& file) {
    needed_files needs;
    for (auto const* map = link_map_of(load_apart(file))->l_next; map != nullptr;
         map = map->l_next) {
        std::filesystem::path const found = map->l_name;
        needs[found.filename()] = weakly_canonical(found);
    }
    return needs;
}

bool clashes_with_process(needed_files const& needs) {
    return std::ranges::any_of(needs, [](auto const& need) {
        void* const present = dlopen(need.first.c_str(), RTLD_LAZY | RTLD_NOLOAD);
        return present != nullptr &&
               std::filesystem::weakly_canonical(link_map_of(present)->l_name) != need.second;
    });
}

void* load_shared(std::string const& file) {
    // Its own symbols come first, or an FFTW inside it would give way to the verifier's.
    return or_throw(dlopen(file.c_str(), RTLD_NOW | RTLD_DEEPBIND));
}

void* load_apart(std::string const& file) {
    // Each copy of the C library numbers its thread keys from 0, though all share a thread's slots
    // (glibc bug 24776). So each copy first uses up the numbers of those before it.
    constexpr long keys_for_each_copy = 64;
    void* const c_library = or_throw(dlmopen(LM_ID_NEWLM, "libc.so.6", RTLD_NOW));
    Lmid_t space = 0;
    dlinfo(c_library, RTLD_DI_LMID, &space);
    auto* const create_key =
        reinterpret_cast<decltype(&pthread_key_create)>(dlsym(c_library, "pthread_key_create"));
    for (long i = 0; create_key != nullptr && i < keys_for_each_copy * space; ++i) {
        pthread_key_t key = 0;
        create_key(&key, nullptr);
    }
    return or_throw(dlmopen(space, file.c_str(), RTLD_NOW));
}

} // namespace fftrig::bench
