#pragma once

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace fftrig {

inline std::size_t usable_cores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

/// Calls `task` with 0 ... count - 1, on this thread and as many more as there are cores for.
/// Rethrows the exception of the lowest number, once all have run.
template <typename Task>
void on_all_cores(std::size_t count, Task const& task) {
    std::atomic<std::size_t> next = 0;
    std::vector<std::exception_ptr> failures(count);
    auto const work = [&] {
        for (std::size_t i = next++; i < count; i = next++) {
            try {
                task(i);
            } catch (...) {
                failures[i] = std::current_exception();
            }
        }
    };
    std::vector<std::future<void>> helpers(count > 1 ? std::min(usable_cores(), count) - 1 : 0);
    for (auto& helper : helpers) {
        helper = std::async(work); // Deferred, and so harmless, where no thread can be had.
    }
    work();
    helpers.clear();
    for (std::exception_ptr const& failure : failures) {
        if (failure) {
            std::rethrow_exception(failure);
        }
    }
}

} // namespace fftrig
