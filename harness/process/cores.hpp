#pragma once

#include <sched.h>

namespace fftrig::verify {

/// The cores that this process may run on, which a batch scheduler makes fewer than the machine's.
inline unsigned usable_cores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

} // namespace fftrig::verify
