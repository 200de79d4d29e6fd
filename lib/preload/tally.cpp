#include "preload/tally.hpp"

#include "core/text.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>

namespace fftrig::preload {

namespace {

struct slot {
    counter calls;
    std::array<char, 1016> name; ///< Library, descriptor and remark, between tabs.
};

/// A forked child shares it with its parent, and both may take slots.
struct tally_file {
    alignas(sizeof(slot)) counter taken;
    alignas(sizeof(slot)) std::array<slot, 63> slots;
};

/// Empty if the library was preloaded by hand.
std::string const& folder() {
    static auto const* const path =
        new std::string(std::getenv("FFTRIG_TALLY") != nullptr ? std::getenv("FFTRIG_TALLY") : "");
    return *path;
}

tally_file* new_file() {
    std::string path = folder() + "/calls-XXXXXX";
    int const file = folder().empty() ? -1 : mkostemp(path.data(), O_CLOEXEC);
    // A full disk would otherwise kill the program at a later write.
    bool const has_room = file >= 0 && posix_fallocate(file, 0, sizeof(tally_file)) == 0;
    void* const mapped =
        has_room ? mmap(nullptr, sizeof(tally_file), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                 : MAP_FAILED;
    close(file);
    if (mapped == MAP_FAILED && !folder().empty()) {
        std::fprintf(stderr, "fftrig: calls go uncounted, as %s cannot be written\n",
                     folder().c_str());
    }
    return mapped != MAP_FAILED ? static_cast<tally_file*>(mapped) : new tally_file{};
}

slot& new_slot() {
    static tally_file* current = nullptr;
    for (;; current = new_file()) {
        if (std::uint64_t const number = current != nullptr ? current->taken++ : UINT64_MAX;
            number < std::tuple_size_v<decltype(current->slots)>) {
            return current->slots[number];
        }
    }
}

/// Tells a program that made no transform from one that this library never reached.
[[gnu::constructor]] void announce() {
    if (!folder().empty()) {
        close(open((folder() + "/reached").c_str(), O_CREAT | O_WRONLY | O_CLOEXEC, 0666));
    }
    // The child's only thread has a new id, so it could not unlock.
    pthread_atfork([] { tables_mutex().lock(); }, [] { tables_mutex().unlock(); },
                   [] { std::construct_at(&tables_mutex()); });
}

} // namespace

counter& counter_of(char const* library, std::string const& descriptor, std::string const& remark) {
    static auto* const known = new std::map<std::string, slot*>;
    std::string const name = concat(library, '\t', descriptor, '\t', remark);
    std::lock_guard const lock(tables_mutex());
    slot*& found = (*known)[name];
    if (found == nullptr) {
        found = &new_slot();
        name.copy(found->name.data(), found->name.size() - 1);
    }
    return found->calls;
}

bool accelerates() {
    static bool const is_set = std::getenv("FFTRIG_ACCELERATE") != nullptr;
    return is_set;
}

std::recursive_mutex& tables_mutex() {
    static std::recursive_mutex only;
    return only;
}

} // namespace fftrig::preload

/// A program's own fftrig looks for this; see runtime/environment_files.cpp.
extern "C" fftrig::preload::counter* fftrig_tally(char const* descriptor, char const* remark) {
    using namespace fftrig::preload;
    return accelerates() ? nullptr : &counter_of("fftrig", descriptor, remark);
}
