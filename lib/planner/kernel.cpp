#include "planner/kernel.hpp"

#include "planner/factoring.hpp"
#include "planner/lanes.hpp"
#include "planner/local_layout.hpp"
#include "planner/stages.hpp"
#include "planner/threads.hpp"
#include "planner/tiling.hpp"

#include <algorithm>
#include <bit>

namespace fftrig {

namespace {

std::vector<mode> transform_modes(pass const& problem, target const& on) {
    std::vector<mode> modes;
    std::size_t last_dimension_start = 0;
    for (std::size_t i = 0; i < problem.dimensions.size(); ++i) {
        u64 const length = problem.dimensions[i].extent;
        if (problem.dimensions[i].role != role::transform) {
            continue;
        }
        bool const real = problem.type != transform_type::c2c && modes.empty();
        last_dimension_start = modes.size();
        for (mode m : problem.convolves
                          ? std::vector<mode>{{.length = length,
                            .how = method::filter,
                            .radices = choose_radices(length, on.prefer.max_radix, on)}}
                          : factor_length(length, real, on)) {
            m.dimension = i;
            modes.push_back(m);
        }
    }
    if (problem.type == transform_type::c2c && last_dimension_start > 0) {
        // The stages at both ends then work along outer axes, and leave the fastest to the lanes.
        auto const outer = modes.begin() + static_cast<std::ptrdiff_t>(last_dimension_start);
        std::rotate(modes.begin(), outer, outer + 1);
    }
    return modes;
}

mode batch_mode(std::size_t dimension, u64 block) {
    return {.dimension = dimension, .length = block, .how = method::batch, .radices = {block}};
}

/// Moves the block of K, which no extent constrains, to where it leaves the fewest threads idle and
/// ends on a cache line.
void even_out_jobs(std::vector<mode>& modes, std::size_t open, target const& on) {
    u64 const wanted = modes[open].length;
    u64 const transform_bytes = tile_slots(modes) / wanted * complex_bytes(on.fp);
    u64 const room = on.device.local_memory_size / transform_bytes;
    auto const waste_with = [&](u64 block) {
        modes[open] = batch_mode(modes[open].dimension, block);
        double const straddling = block * transform_bytes % line_bytes == 0 ? 0 : 0.05;
        return choose_threads(transform_stages(modes), block * transform_bytes, on).waste +
               straddling;
    };
    u64 const leap = std::bit_ceil(ceil_div(wanted, 32));
    u64 best = wanted;
    double least = waste_with(wanted);
    for (u64 block = wanted - wanted / 4; block <= std::min(room, wanted + wanted / 3);
         block += block % leap == 0 ? leap : 1) {
        if (double const waste = waste_with(block); waste < least - 0.01) {
            least = waste;
            best = block;
        }
    }
    modes[open] = batch_mode(modes[open].dimension, best);
}

void add_batch_modes(kernel& k, target const& on) {
    std::size_t const stages = transform_stages(k.modes).size();
    u64 const slots = tile_slots(k.modes);
    bool const staged = stages > 1 || slots * complex_bytes(on.fp) <= on.device.local_memory_size;
    bool const convolves = std::any_of(k.modes.begin(), k.modes.end(), [](mode const& m) {
        return m.how == method::rader || m.how == method::bluestein;
    });
    u64 const wanted_bytes = convolves ? on.prefer.convolution_tile_bytes : on.prefer.tile_bytes;
    std::vector<u64> const blocks = choose_blocks(k.problem, slots, wanted_bytes, staged, on);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        if (blocks[i] > 1) {
            k.modes.push_back(batch_mode(i, blocks[i]));
        }
    }
    // K is the last dimension. If it is not the slowest too, its block is there to fill segments.
    std::size_t const open = blocks.size() - 1;
    if (stages > 0 && blocks[open] > 1 && k.problem.dimensions[open].fixed_block == 0 &&
        by_rising_stride(k.problem, side::in).back() == open) {
        even_out_jobs(k.modes, k.modes.size() - 1, on);
    }
}

void add_convolution_tables(mode& m, int sign, table_set& tables) {
    if (m.how == method::bluestein) {
        m.chirp_table = tables.add({table::kind::chirp, m.length, sign});
        m.filter_table = tables.add({table::kind::bluestein_filter, m.length, sign, 0, m.radices});
    } else if (m.how == method::rader) {
        std::vector<u64> layout = m.radices;
        layout.insert(layout.end(), m.strides.begin(), m.strides.end());
        m.slot_table = tables.add({table::kind::rader_slots, m.length, sign, m.zero_slot, layout});
        m.filter_table = tables.add({table::kind::rader_filter, m.length, sign, 0, m.radices});
    }
}

void add_tables(kernel& k, table_set& tables) {
    for (stage& s : k.stages) {
        if (u64 const span = k.twiddle_span(s); span > 1) {
            u64 const outputs = k.modes[s.mode].slots(s.level);
            s.twiddle_table = tables.add({table::kind::twiddles, s.radix * span, -1, span,
                                          tabulated_powers(outputs, k.twiddle_base)});
        }
    }
    for (mode& m : k.modes) {
        add_convolution_tables(m, k.problem.sign, tables);
    }
    auto const roots_for = [&](view const& v) {
        return v.twiddle_order == 0
                   ? 0
                   : tables.add({table::kind::split_roots, v.twiddle_order, v.twiddle_sign,
                                 root_table_columns(v.twiddle_order)});
    };
    k.input_roots = roots_for(k.problem.in);
    k.output_roots = roots_for(k.problem.out);
}

/// Copies adapt to any number of threads, so they count only where there is nothing else.
std::vector<stage> deciding_stages(kernel const& k) {
    std::vector<stage> const working = transform_stages(k.modes);
    return working.empty() ? k.stages : working;
}

u64 packed_bytes(kernel const& k) {
    return k.stages.size() > 1 ? tile_slots(k.modes) * k.slot_bytes() : 0;
}

void finish(kernel& k, u64 threads, table_set& tables, target const& on) {
    k.threads = threads;
    lay_out_tile(k, on);
    budget_registers(k, on);
    add_tables(k, tables);
}

u64 count_tiles(kernel const& k, u64 batch_count, bool of_units) {
    u64 count = 1;
    for (std::size_t i = 0; i < k.problem.dimensions.size(); ++i) {
        dimension const& d = k.problem.dimensions[i];
        bool const open = d.role == role::open_batch;
        if ((open || d.counts_units) == of_units) {
            count *= ceil_div(open ? batch_count : d.extent, k.block(i));
        }
    }
    return count;
}

} // namespace

u64 stage::jobs() const {
    u64 count = 1;
    for (job_digit const& digit : digits) {
        count *= digit.extent;
    }
    return count;
}

u64 kernel::block(std::size_t dimension) const {
    u64 held = dimension == lane_dimension ? lanes : 1;
    for (mode const& m : modes) {
        held *= m.dimension == dimension ? m.length : 1;
    }
    return held;
}

u64 kernel::units(u64 batch_count) const {
    return count_tiles(*this, batch_count, true);
}

u64 kernel::groups_per_unit() const {
    return count_tiles(*this, 1, false);
}

u64 kernel::groups(u64 batch_count) const {
    if (follower.empty()) {
        return units(batch_count) * groups_per_unit();
    }
    // The two kinds of group alternate evenly, until the follower has caught up.
    u64 const second = follower.front().groups_per_unit();
    return units(batch_count) * (groups_per_unit() + second) +
           ceil_div(lag * (groups_per_unit() + second), second);
}

u64 kernel::twiddle_span(stage const& s) const {
    if (s.is_copy()) {
        return 1;
    }
    mode const& m = modes[s.mode];
    return m.is_convolution() ? product_after(m.radices, s.level) : m.time_weight;
}

kernel shape_tile(pass const& problem, target const& on) {
    kernel k{.problem = simplified(problem)};
    k.modes = transform_modes(k.problem, on);
    choose_lanes(k, on);
    if (k.lanes > 1) {
        add_vector_modes(k, on);
    } else {
        add_batch_modes(k, on);
    }
    k.stages = choose_stages(k, on);
    k.twiddle_base = std::max<u64>(on.prefer.twiddle_base, 2);
    return k;
}

kernel plan_kernel(pass const& problem, target const& on) {
    kernel k = shape_tile(problem, on);
    finish(k, choose_threads(deciding_stages(k), packed_bytes(k), on).threads, k.tables, on);
    return k;
}

kernel plan_kernel_pair(pass const& first, pass const& second, target const& on) {
    kernel k = shape_tile(first, on);
    kernel next = shape_tile(second, on);
    std::vector<stage> stages = deciding_stages(k);
    std::ranges::copy(deciding_stages(next), std::back_inserter(stages));
    u64 const threads =
        choose_threads(stages, std::max(packed_bytes(k), packed_bytes(next)), on).threads;
    finish(k, threads, k.tables, on);
    finish(next, threads, k.tables, on);
    k.local_elements = std::max(k.local_elements, next.local_elements);
    k.resident_groups = std::min(k.resident_groups, next.resident_groups);

    k.follower.push_back(std::move(next));
    return k;
}

} // namespace fftrig
