#pragma once

#include <sched.h>

#include <cstddef>

namespace fftrig {

inline std::size_t usable_cores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

} // namespace fftrig
