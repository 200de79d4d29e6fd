#include "fftrig/disk_cache.hpp"

#include "cache/binary_format.hpp"
#include "cache/files.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>

namespace fftrig {

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr binary_format entry_format{"fftrig kernel", "cache entry"};
constexpr std::string_view extension = ".fftrig-kernel";
constexpr std::uint64_t most_entry_bytes = std::uint64_t{1} << 30;

/// A compiler that takes longer may have been stopped, and must not hold up the others for ever.
constexpr auto patience = 60s;
constexpr auto polling_interval = 10ms;
/// A draft or a lock of this age was left by a process that died.
constexpr std::time_t abandoned_after_s = 3600;

fs::path path_of(std::string const& folder, binary_key const& key) {
    return fs::path(folder) /
           concat(stable_hash(concat(key.kernel_name, '\n', key.platform)), extension);
}

struct entry_contents {
    binary_key key;
    std::vector<std::uint8_t> binary;
};

std::optional<entry_contents> read_entry(fs::path const& path) {
    std::vector<std::uint8_t> const bytes = read_file(path, most_entry_bytes);
    if (bytes.empty()) {
        return std::nullopt;
    }
    try {
        binary_reader in(entry_format, bytes);
        return entry_contents{{in.take_text(), in.take_text(), in.take_text()}, in.take_bytes()};
    } catch (std::runtime_error const&) {
        return std::nullopt;
    }
}

std::vector<std::uint8_t> read_binary(fs::path const& path, binary_key const& key) {
    auto entry = read_entry(path);
    if (!entry || entry->key.kernel_name != key.kernel_name ||
        entry->key.platform != key.platform) {
        return {};
    }
    return std::move(entry->binary);
}

/// Returns when `has_arrived` says so, or else with the lock, if one is to be had.
template <typename Predicate>
std::shared_ptr<file_lock> await_turn(fs::path const& path, Predicate has_arrived) {
    for (auto const end = std::chrono::steady_clock::now() + patience;;) {
        auto lock = std::make_shared<file_lock>(path, ".lock");
        if (has_arrived()) {
            return nullptr;
        }
        if (!lock->is_busy() || std::chrono::steady_clock::now() > end) {
            return lock;
        }
        std::this_thread::sleep_for(polling_interval);
    }
}

bool make_writable_folder(std::string const& folder) {
    std::error_code ignored;
    fs::create_directories(folder, ignored);
    return fs::is_directory(folder, ignored) && access(folder.c_str(), W_OK) == 0;
}

/// A number and the extension, and then what a lock or a draft adds to it.
bool is_own_name(std::string_view name) {
    auto const skip = [&](std::string_view part) {
        bool const found = name.starts_with(part);
        name.remove_prefix(found ? part.size() : 0);
        return found;
    };
    auto const skip_number = [&] {
        std::string_view const digits = name.substr(0, name.find_first_not_of("0123456789"));
        return !digits.empty() && skip(digits);
    };
    return skip_number() && skip(extension) &&
           (name.empty() || name == ".lock" || (skip(".draft") && skip_number() && name.empty()));
}

struct own_file {
    fs::path path;
    std::uint64_t bytes;
    timespec changed;

    /// As opposed to a draft or a lock.
    [[nodiscard]] bool is_entry() const { return path.extension() == extension; }
};

/// The newest comes first.
std::vector<own_file> list_own_files(std::string const& folder) {
    std::vector<own_file> files;
    std::error_code error;
    for (fs::directory_iterator each(folder, error); !error && each != end(each);
         each.increment(error)) {
        struct stat file {};
        if (is_own_name(each->path().filename().string()) &&
            stat(each->path().c_str(), &file) == 0 && S_ISREG(file.st_mode)) {
            files.push_back({each->path(), static_cast<std::uint64_t>(file.st_size), file.st_mtim});
        }
    }
    std::sort(files.begin(), files.end(), [](own_file const& a, own_file const& b) {
        return std::tie(a.changed.tv_sec, a.changed.tv_nsec) >
               std::tie(b.changed.tv_sec, b.changed.tv_nsec);
    });
    return files;
}

/// Needs no lock: a reader keeps the file that it has open, and a lost entry is only a miss.
void evict(std::string const& folder, std::uint64_t size_limit) {
    std::uint64_t newer_bytes = 0;
    std::time_t const now = std::time(nullptr);
    for (own_file const& file : list_own_files(folder)) {
        newer_bytes += file.is_entry() ? file.bytes : 0;
        if (file.is_entry() ? newer_bytes > size_limit
                            : now - file.changed.tv_sec > abandoned_after_s) {
            unlink(file.path.c_str());
        }
    }
}

} // namespace

disk_cache::disk_cache(std::string folder, disk_cache_options const& options)
    : folder_(std::move(folder)), options_(options) {
    if (folder_.empty()) {
        throw std::invalid_argument("a disk cache needs the name of a folder");
    }
}

binary_lookup disk_cache::find_binary(binary_key const& key, bool may_wait) {
    fs::path const path = path_of(folder_, key);
    binary_lookup found;
    auto const has_arrived = [&] { return !(found.binary = read_binary(path, key)).empty(); };

    std::shared_ptr<file_lock> lock;
    bool takes_binaries = !options_.read_only;
    if (!has_arrived() && takes_binaries) {
        takes_binaries = make_writable_folder(folder_);
        lock = takes_binaries && may_wait ? await_turn(path, has_arrived) : nullptr;
    }
    if (takes_binaries) {
        // Also after a hit, in case the driver refuses what was found.
        found.keep = [this, key, lock](auto const& binary) { keep(key, binary); };
        if (!found.binary.empty()) {
            utimensat(AT_FDCWD, path.c_str(), nullptr, 0); // The time of use, for eviction.
        }
    }
    counter_.count_lookup(!found.binary.empty());
    return found;
}

void disk_cache::keep(binary_key const& key, std::vector<std::uint8_t> const& binary) {
    binary_writer out(entry_format);
    out.put_text(key.kernel_name);
    out.put_text(key.platform);
    out.put_text(key.descriptor);
    out.put_bytes(binary);
    std::vector<std::uint8_t> const bytes = std::move(out).finish();
    if (bytes.size() > options_.size_limit) {
        return;
    }
    try {
        replace_file(path_of(folder_, key), bytes);
        counter_.count_store();
    } catch (std::system_error const&) {
        // A full disk costs later plans a compilation, and is no reason to fail this one.
    }
    // Processes share no count of what they wrote, so the entry's hash draws lots.
    constexpr std::uint64_t evictions_per_limit = 64;
    if (!options_.evicts_rarely ||
        stable_hash(bytes) % (options_.size_limit / evictions_per_limit + 1) < bytes.size()) {
        evict(folder_, options_.size_limit);
    }
}

std::string disk_cache::explain_miss(jit_cache_key const& /*key*/) const {
    return concat(folder_, " has no intact entry for it from this device, driver and fftrig");
}

std::vector<disk_entry> disk_cache::entries() const {
    std::vector<disk_entry> all;
    for (own_file const& file : list_own_files(folder_)) {
        if (file.is_entry()) {
            auto const entry = read_entry(file.path);
            all.push_back({file.path.string(), file.bytes, file.changed.tv_sec, entry.has_value(),
                           entry ? entry->key : binary_key{}});
        }
    }
    return all;
}

std::size_t disk_cache::clear() {
    if (options_.read_only) {
        throw std::system_error(std::make_error_code(std::errc::read_only_file_system), folder_);
    }
    std::size_t removed = 0;
    for (own_file const& file : list_own_files(folder_)) {
        removed += fs::remove(file.path) && file.is_entry() ? 1 : 0;
    }
    return removed;
}

} // namespace fftrig
