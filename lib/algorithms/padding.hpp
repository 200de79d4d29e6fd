#pragma once

#include "core/arithmetic.hpp"

#include <algorithm>

// For the algorithms that trade a length for a longer one.
namespace fftrig {

/// They round more, and only such a length has an error bound that allows for it.
inline bool has_large_prime(u64 length) {
    return length > 1 && prime_factors(length).back() > 13;
}

/// The least length that will do and is a power of two times what two butterflies can take.
inline u64 padded_length(u64 least) {
    u64 best = ~u64{0};
    for (u64 length : {1, 3, 5, 7, 9, 15, 21, 25, 27, 35, 45, 49, 63, 75, 81, 105, 135, 225}) {
        while (length < least) {
            length *= 2;
        }
        best = std::min(best, length);
    }
    return best;
}

} // namespace fftrig
