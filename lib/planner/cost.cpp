#include "planner/cost.hpp"

#include "planner/factoring.hpp"

#include <algorithm>

namespace fftrig {

namespace {

/// Short segments waste the bursts of the memory bus, the more so if they hold few elements.
double speed_of_segments(u64 bytes, target const& on) {
    machine const& m = on.device;
    if (bytes > m.sector_bytes) {
        return bytes >= m.line_bytes ? m.speed_of_lines : m.speed_of_half_lines;
    }
    return (on.fp == precision::f32 ? m.speed_of_single_sectors : m.speed_of_double_sectors) *
           static_cast<double>(bytes) / static_cast<double>(m.sector_bytes);
}

double speed_of_groups(u64 groups, machine const& m) {
    if (groups >= 3) {
        return 1;
    }
    return groups == 2 ? m.speed_of_two_groups : m.speed_of_one_group;
}

std::vector<factor> factors_of(std::vector<dimension> const& dimensions, target const& on) {
    std::vector<factor> all;
    for (dimension const& d : dimensions) {
        if (d.is_transformed()) {
            std::ranges::copy(factor_length(d.extent, d.role == role::halved, on),
                              std::back_inserter(all));
        }
    }
    return all;
}

} // namespace

std::optional<tile_fit> fit_tile(u64 slots, u64 neighbours, target const& on) {
    u64 const element = complex_bytes(on.fp);
    u64 const longest = std::max(on.prefer.segment_bytes, element);
    std::optional<tile_fit> best;
    for (u64 segment = longest; segment >= element; segment /= 2) {
        u64 const block = std::min(neighbours, segment / element);
        if (slots <= on.device.local_memory_size / (block * element)) {
            // A tile that takes all neighbours is contiguous, however few they are.
            double const cost =
                1 / (speed_of_segments(block == neighbours ? longest : segment, on) *
                     speed_of_groups(on.device.groups_with(slots * block * element), on.device));
            if (!best || cost < best->cost) {
                best = tile_fit{segment, cost};
            }
        }
    }
    return best;
}

u64 neighbours_of(pass const& p) {
    constexpr u64 plenty = u64{1} << 20;
    u64 most = 1;
    for (side const s : {side::in, side::out}) {
        u64 count = 1;
        for (std::size_t const i : by_rising_stride(p, s)) {
            dimension const& d = p.dimensions[i];
            if (!d.is_transformed()) {
                u64 const extent = d.role == role::open_batch ? plenty : std::min(d.extent, plenty);
                count = std::min(count * extent, plenty);
            } else if (extent_of(p, i, s) > 1) {
                break;
            }
        }
        most = std::max(most, count);
    }
    return most;
}

u64 slots_of(pass const& p, target const& on) {
    return tile_slots(factors_of(p.dimensions, on));
}

double pass_cost(std::vector<dimension> const& dimensions, u64 neighbours, target const& on,
                 u64 untangled_columns) {
    // Factoring a length takes time, so what cannot fit is turned away first.
    constexpr u64 longest_butterfly = 256;
    u64 const longest =
        std::max(2 * on.device.local_memory_size / complex_bytes(on.fp), longest_butterfly);
    if (std::ranges::any_of(dimensions, [&](dimension const& d) {
            return d.is_transformed() && d.extent > longest;
        })) {
        return impossible;
    }
    std::vector<factor> const factors = factors_of(dimensions, on);
    u64 const slots = tile_slots(factors) * (untangled_columns > 1 ? 2 : 1);
    double const staged =
        slots * complex_bytes(on.fp) > on.prefer.max_transform_bytes
            ? impossible
            : fit_tile(slots, neighbours, on).value_or(tile_fit{0, impossible}).cost;
    // One butterfly needs no local memory, so it runs on any device.
    constexpr double in_registers = 1.05;
    bool const is_one_butterfly =
        factors.empty() || (factors.size() == 1 && factors.front().how == method::butterfly);
    return is_one_butterfly && untangled_columns == 0 ? std::min(staged, in_registers) : staged;
}

} // namespace fftrig
