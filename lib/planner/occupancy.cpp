#include "planner/occupancy.hpp"

#include <algorithm>
#include <bit>

namespace fftrig {

namespace {

/// With more, the padding would take all of the first-level cache.
constexpr u64 most_limited_groups = 6;

/// Whether a group's life is one load and one store of whole lines, with little in between.
bool only_waits(tiled_pass const& k, machine const& device) {
    u64 const tile_bytes = k.tile_bytes();
    constexpr u64 most_points_computed = 64;
    u64 points = 0;
    for (stage const& s : k.stages) {
        if (s.is_copy()) {
            continue;
        }
        u64 const rounds = ceil_div(s.tasks(), k.threads);
        if (s.what != action::butterfly || (rounds > 1 && !std::has_single_bit(tile_bytes))) {
            return false;
        }
        points += rounds * s.radix;
    }
    return k.type() == transform_type::c2c && k.groups_per_unit() == 1 &&
           !is_narrow(k.in.element.part) && !is_narrow(k.out.element.part) &&
           k.in.find<operation::callback>() == nullptr &&
           k.out.find<operation::callback>() == nullptr && tile_bytes % device.line_bytes == 0 &&
           points <= most_points_computed;
}

} // namespace

u64 launched_local_bytes(tiled_pass const& k, machine const& device) {
    u64 const tile_bytes = k.tile_bytes();
    // A group of few stages lives shorter, and so does with less.
    u64 const least_bytes = device.saturating_bytes * (k.stages.size() <= 3 ? 70 : 85) / 100;
    if (least_bytes == 0 || tile_bytes * most_limited_groups < least_bytes ||
        !only_waits(k, device)) {
        return k.local_bytes();
    }
    u64 const groups =
        std::clamp<u64>(ceil_div(device.saturating_bytes, tile_bytes), 2, most_limited_groups);
    return std::max(k.local_bytes(), device.local_share(groups + 1) + 1);
}

} // namespace fftrig
