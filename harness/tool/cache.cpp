#include "harness/device/catalogue.hpp"
#include "harness/tool/kernel_verbs.hpp"
#include "harness/usage_error.hpp"

#include <fftrig/disk_cache.hpp>

#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <map>

namespace fftrig::verify {
namespace {

std::string choose_folder(std::string folder) {
    if (char const* const named = std::getenv("FFTRIG_CACHE_DIR");
        folder.empty() && named != nullptr) {
        folder = named;
    }
    if (folder.empty()) {
        folder = disk_cache::default_folder();
    }
    if (folder.empty()) {
        throw usage_error(
            "there is no home; name the cache's folder with --dir DIR or FFTRIG_CACHE_DIR");
    }
    if (std::filesystem::exists(folder) && !std::filesystem::is_directory(folder)) {
        throw usage_error(folder + ": not a folder");
    }
    return folder;
}

double mebibytes(std::uint64_t bytes) {
    return static_cast<double>(bytes) / (1 << 20);
}

std::string local_time(std::time_t time) {
    std::tm parts{};
    std::array<char, 32> text{};
    std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M", localtime_r(&time, &parts));
    return text.data();
}

void show(disk_cache const& cache, disk_cache_options const& limits) {
    auto const entries = cache.entries();
    std::uint64_t bytes = 0;
    std::map<std::string, std::size_t> by_platform;
    for (disk_entry const& entry : entries) {
        bytes += entry.bytes;
        ++by_platform[entry.is_intact ? "for " + entry.key.platform : "damaged"];
    }
    fmt::print("folder   {}\nsize     {:.2f} MiB of at most {:.2f}\nentries  {}\n", cache.folder(),
               mebibytes(bytes), mebibytes(limits.size_limit), entries.size());
    for (auto const& [platform, count] : by_platform) {
        fmt::print("  {} {}\n", count, platform);
    }
}

void list(disk_cache const& cache) {
    for (disk_entry const& e : cache.entries()) {
        fmt::print("{}  {:>9}  {}\n", local_time(e.last_used), e.bytes,
                   e.is_intact ? fmt::format("{:<20} {}  {}", e.key.descriptor, e.key.kernel_name,
                                             e.key.platform)
                               : "damaged: " + e.path);
    }
}

void warm(disk_cache& cache, cache_options const& options) {
    auto const transforms = transforms_to_compile(options.cases);
    auto const dev = choose_device(options.device);
    std::filesystem::create_directories(cache.folder());
    // The folder that was named is the only one to be filled.
    unsetenv("FFTRIG_CACHE_DIR");
    setenv("FFTRIG_CACHE", "off", 1);
    open_device(dev.id)->warm_cache(transforms, &cache);

    cache_counts const done = cache.counts();
    if (done.hits + done.stores < done.lookups || cache.entries().size() < done.lookups) {
        throw usage_error(cache.folder() + ": not every kernel could be kept; is the folder "
                                           "writable, and FFTRIG_CACHE_SIZE large enough?");
    }
    fmt::print("{}: {} stored, {} there already\n", cache.folder(), done.stores, done.hits);
}

} // namespace

int run_cache(cache_options const& options) {
    auto const limits = disk_cache_options::from_environment();
    disk_cache cache(choose_folder(options.folder), limits);
    if (options.action == "list") {
        list(cache);
    } else if (options.action == "clear") {
        disk_cache(cache.folder() + '/' + disk_cache::launches_subfolder).clear();
        fmt::print("{}: {} removed\n", cache.folder(), cache.clear());
    } else if (options.action == "warm") {
        warm(cache, options);
    } else {
        show(cache, limits);
    }
    return exit_fine;
}

} // namespace fftrig::verify
