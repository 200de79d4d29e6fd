#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>
#include <iterator>
#include <type_traits>

namespace fftrig {

/// XXH3 of a contiguous range. Unlike `std::hash`, it is the same in every process.
template <typename Range>
std::uint64_t stable_hash(Range const& items) {
    static_assert(std::is_integral_v<std::remove_reference_t<decltype(*std::data(items))>>);
    return XXH3_64bits(std::data(items), std::size(items) * sizeof(*std::data(items)));
}

} // namespace fftrig
