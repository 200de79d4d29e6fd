// The first pass has much arithmetic, so its tiles must be small, and a power of two keeps its
// indices cheap. The last digit counts its columns, which should fill its tiles. The limits were
// measured on an H200.

#include "algorithms/fine_digits.hpp"

#include "algorithms/padding.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace fftrig {

namespace {

constexpr u64 columns_of_a_tile = 16;

u64 floor_root(u64 n) {
    return static_cast<u64>(std::sqrt(static_cast<double>(n)));
}

u64 padded_multiple(u64 least, u64 step) {
    return step * padded_length(ceil_div(least, step));
}

/// The middle pass runs as fast with any digit that leaves its tiles whole lines. The last, which
/// also undoes the window, slows down beyond two butterflies of 16.
std::vector<u64> with_two_more(u64 first, u64 least_points) {
    constexpr u64 longest_middle = 576;
    constexpr u64 longest_quick_last = 256;
    u64 const rest = ceil_div(least_points, first);
    u64 const root = floor_root(rest);
    auto const last_from = [](u64 least) {
        return padded_multiple(least, columns_of_a_tile * (least > longest_quick_last ? 4 : 1));
    };
    u64 const shortest = std::max(longest_quick_last * 5 / 8, ceil_div(rest, longest_middle));

    std::vector<u64> best;
    for (u64 last = last_from(std::min(root * 3 / 4, shortest));
         best.empty() || last <= std::min(root, longest_quick_last); last = last_from(last + 1)) {
        std::vector<u64> const all = {first, padded_length(ceil_div(rest, last)), last};
        best = best.empty() || product(all) < product(best) ? all : best;
    }
    return best;
}

} // namespace

std::vector<u64> fine_digits(u64 least_points, precision fp) {
    bool const is_single = fp == precision::f32;
    u64 const first =
        std::clamp<u64>(std::bit_floor(floor_root(least_points) * 2 / 3), 2, is_single ? 512 : 256);
    // A third pass costs less than tiles that take under half a line from each row.
    if (least_points / first <= (is_single ? 3200 : 2000)) {
        return {first, padded_multiple(ceil_div(least_points, first), columns_of_a_tile)};
    }
    constexpr u64 most_later_points = 256 << 10;
    u64 const usual = is_single ? 128 : 64;
    return with_two_more(least_points / usual > most_later_points ? 2 * usual : usual,
                         least_points);
}

} // namespace fftrig
