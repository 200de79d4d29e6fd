#include "runtime/environment_files.hpp"

#include "cache/environment.hpp"

#include <dlfcn.h>

#include <cstdio>

namespace fftrig {

namespace {

file_services const* services_for(char const* variable, std::string const& value) {
    static std::atomic_flag has_warned;
    if (!value.empty() && linked_file_services() == nullptr && !has_warned.test_and_set()) {
        std::fprintf(stderr, "fftrig: %s is ignored, as the program does not link fftrig::files\n",
                     variable);
    }
    return value.empty() ? nullptr : linked_file_services();
}

} // namespace

std::shared_ptr<tune::tuning_data const> tuning_from_environment() {
    std::string const path = tuning_file_from_environment();
    file_services const* const files = services_for("FFTRIG_TUNING", path);
    return files != nullptr ? files->read_tuning(path) : nullptr;
}

std::atomic<std::uint64_t>* call_counter_from_environment(problem const& call) {
    std::string const folder = recording_folder_from_environment();
    // `fftrig record` preloads counters that outlast the process, however it ends.
    using tally = std::atomic<std::uint64_t>*(char const* descriptor, char const* remark);
    void* const preloaded = folder.empty() ? nullptr : dlsym(RTLD_DEFAULT, "fftrig_tally");
    if (preloaded != nullptr) {
        char const* const remark = call.has_callbacks() ? "the plan has callbacks" : "";
        if (auto* const calls =
                reinterpret_cast<tally*>(preloaded)(descriptor_of(call).c_str(), remark)) {
            return calls;
        }
    }
    file_services const* const files = services_for("FFTRIG_RECORD", folder);
    return files != nullptr ? files->call_counter(folder, call) : nullptr;
}

} // namespace fftrig
