#pragma once

#include <algorithm>
#include <vector>

namespace fftrig::tune {

/// Of an even number of times, the lower middle one. There must be at least one.
inline double median(std::vector<double> times) {
    std::sort(times.begin(), times.end());
    return times[(times.size() - 1) / 2];
}

} // namespace fftrig::tune
