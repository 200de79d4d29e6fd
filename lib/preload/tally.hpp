#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>

// Counts calls in files that are mapped into memory, so that none is lost when a process forks, is
// killed or skips its exit handlers. scripts/fftrig/preloading.py reads them.
namespace fftrig::preload {

using counter = std::atomic<std::uint64_t>;

/// The library is the one that ran the calls. The counter lasts as long as the process.
counter& counter_of(char const* library, std::string const& descriptor,
                    std::string const& remark = "");

/// Whether `fftrig accelerate` started the program, and not `fftrig record`.
bool accelerates();

/// For the tables of plans too. A fork waits for it.
std::recursive_mutex& tables_mutex();

} // namespace fftrig::preload
