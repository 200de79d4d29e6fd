#include "runtime/residency.hpp"

#include "planner/factoring.hpp"
#include "planner/tiling.hpp"

#include <algorithm>
#include <bit>

namespace fftrig {

namespace {

/// With more, the padding would take all of the first-level cache.
constexpr u64 most_limited_groups = 6;

/// Whether a group's life is one load and one store of whole lines, with little in between.
bool only_waits(kernel const& k, u64 tile_bytes) {
    auto const is_quick = [&](stage const& s) {
        return s.is_copy() || (s.what == action::butterfly &&
                               (s.jobs() <= k.threads || std::has_single_bit(tile_bytes)));
    };
    return k.problem.type == transform_type::c2c && k.follower.empty() &&
           k.groups_per_unit() == 1 && k.problem.callback_source.empty() &&
           tile_bytes % line_bytes == 0 && std::ranges::all_of(k.stages, is_quick);
}

} // namespace

u64 launched_local_bytes(kernel const& k, device_properties const& device) {
    u64 const tile_bytes = tile_slots(k.modes) * k.slot_bytes();
    u64 const groups = std::max<u64>(ceil_div(device.saturating_bytes, tile_bytes), 2);
    if (device.saturating_bytes == 0 || groups > most_limited_groups ||
        !only_waits(k, tile_bytes)) {
        return k.local_bytes();
    }
    return std::max(k.local_bytes(), local_memory_share(groups + 1, device.info) + 1);
}

} // namespace fftrig
