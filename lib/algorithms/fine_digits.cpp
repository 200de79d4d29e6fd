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
/// The middle pass runs about as fast with any digit that leaves its tiles whole lines. The last,
/// which also undoes the window, slows down beyond two butterflies of 16.
constexpr u64 longest_middle = 576;
constexpr u64 longest_quick_last = 256;

u64 floor_root(u64 n) {
    return static_cast<u64>(std::sqrt(static_cast<double>(n)));
}

u64 padded_multiple(u64 least, u64 step) {
    return step * padded_length(ceil_div(least, step));
}

/// A third stage in the middle pass costs about as much as 2% more points.
u64 work_of(std::vector<u64> const& three) {
    constexpr u64 longest_butterfly = 24;
    u64 const middle = three[1];
    bool const has_two_stages = std::ranges::any_of(
        divisors(middle), [&](u64 d) { return std::max(d, middle / d) <= longest_butterfly; });
    return product(three) * (has_two_stages ? 50 : 51);
}

std::vector<u64> with_two_more(u64 first, u64 least_points) {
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
        best = best.empty() || work_of(all) < work_of(best) ? all : best;
    }
    return best;
}

/// With these at the ends, a tile can take all of the rows that interleave.
constexpr u64 short_first = 32;
constexpr u64 short_last = 64;

/// Whether the tiles of two passes would take only a few of the rows, and cut their lines.
bool has_ragged_tiles(u64 points, u64 rows) {
    constexpr u64 longest_in_two_passes = 215'000;
    return rows > 4 && rows < 20 && rows % 4 != 0 && points > longest_in_two_passes &&
           points <= short_first * longest_middle * short_last;
}

} // namespace

std::vector<u64> fine_digits(u64 least_points, precision fp, window::use made_for, u64 rows) {
    bool const is_single = fp == precision::f32;
    if (!is_single && made_for != window::use::plain && has_ragged_tiles(least_points, rows)) {
        return {short_first, padded_length(ceil_div(least_points, short_first * short_last)),
                short_last};
    }
    u64 const first =
        std::clamp<u64>(std::bit_floor(floor_root(least_points) * 2 / 3), 2, is_single ? 512 : 256);
    // A third pass costs less than tiles that take under half a line from each row.
    if (least_points / first <= (is_single ? 3200 : 2000)) {
        return {first, padded_multiple(ceil_div(least_points, first), columns_of_a_tile)};
    }
    // With the many taps of real samples, a longer first digit costs more than a longer last one.
    u64 const longest_last = longest_quick_last * (made_for == window::use::real_samples ? 2 : 1);
    u64 const usual = is_single ? 128 : 64;
    bool const suffices = least_points <= usual * longest_middle * longest_last;
    return with_two_more(suffices ? usual : 2 * usual, least_points);
}

} // namespace fftrig
