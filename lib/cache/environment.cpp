#include "cache/environment.hpp"

#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"

#include <cstdlib>
#include <limits>
#include <sstream>

namespace fftrig {

namespace {

std::string variable(char const* name) {
    char const* const value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::uint64_t parse_size(std::string const& text) {
    std::uint64_t count = 0;
    auto const [rest, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    unsigned shift = 0;
    for (std::string_view const unit : {"", "kib", "mib", "gib"}) {
        if (error == std::errc() && lower_case(rest) == unit &&
            count <= std::numeric_limits<std::uint64_t>::max() >> shift) {
            return count << shift;
        }
        shift += 10;
    }
    throw bad_configuration(concat("FFTRIG_CACHE_SIZE is '", text,
                                   "'; write a number of bytes, KiB, MiB or GiB, such as 512MiB"));
}

/// It is on unless it says otherwise.
bool is_on(char const* name) {
    std::string const text = variable(name);
    std::string const value = lower_case(text);
    if (value == "off" || value == "0") {
        return false;
    }
    if (value.empty() || value == "on" || value == "1") {
        return true;
    }
    throw bad_configuration(concat(name, " is '", text, "'; write on or off"));
}

std::optional<disk_cache> default_cache(std::string const& subfolder, std::uint64_t parts) {
    bool const is_wanted = is_on("FFTRIG_CACHE") && variable("FFTRIG_CACHE_DIR").empty();
    std::string const folder = is_wanted ? disk_cache::default_folder() : "";
    if (folder.empty()) {
        return std::nullopt;
    }
    return disk_cache(folder + subfolder,
                      {.size_limit = disk_cache_options::from_environment().size_limit / parts,
                       .evicts_rarely = true});
}

} // namespace

std::string disk_cache::default_folder() {
    // A binary is code, so a program with raised privileges takes none from its caller's home.
    auto const absolute_path = [](char const* name) {
        char const* const value = secure_getenv(name);
        return std::string(value != nullptr && *value == '/' ? value : "");
    };
    if (std::string const caches = absolute_path("XDG_CACHE_HOME"); !caches.empty()) {
        return caches + "/fftrig";
    }
    std::string const home = absolute_path("HOME");
    return home.empty() ? "" : home + "/.cache/fftrig";
}

std::optional<disk_cache> default_kernel_cache() {
    return default_cache("", 1);
}

std::optional<disk_cache> default_launch_cache() {
    constexpr std::uint64_t parts_of_the_limit = 64;
    return default_cache(concat('/', disk_cache::launches_subfolder), parts_of_the_limit);
}

disk_cache_options disk_cache_options::from_environment() {
    std::string const size = variable("FFTRIG_CACHE_SIZE");
    return size.empty() ? disk_cache_options{} : disk_cache_options{parse_size(size)};
}

jit_policy jit_policy_from_environment() {
    std::string const text = variable("FFTRIG_JIT");
    std::string const value = lower_case(text);
    if (value.empty() || value == "allow") {
        return jit_policy::allow;
    }
    if (value == "warn" || value == "forbid") {
        return value == "warn" ? jit_policy::warn : jit_policy::forbid;
    }
    throw bad_configuration(concat("FFTRIG_JIT is '", text, "'; write allow, warn or forbid"));
}

std::vector<disk_cache> disk_caches_from_environment() {
    std::vector<disk_cache> caches;
    std::istringstream read_only(variable("FFTRIG_CACHE_READ_ONLY"));
    for (std::string folder; std::getline(read_only, folder, ':');) {
        if (!folder.empty()) {
            caches.emplace_back(folder, disk_cache_options{.read_only = true});
        }
    }
    if (std::string const folder = variable("FFTRIG_CACHE_DIR"); !folder.empty()) {
        caches.emplace_back(folder, disk_cache_options::from_environment());
    }
    return caches;
}

bool may_replay_calls() {
    return is_on("FFTRIG_REPLAY");
}

std::string recording_folder_from_environment() {
    return variable("FFTRIG_RECORD");
}

std::string tuning_file_from_environment() {
    return variable("FFTRIG_TUNING");
}

} // namespace fftrig
