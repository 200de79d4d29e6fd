#include "planner/kernel.hpp"

#include "planner/factoring.hpp"
#include "planner/local_layout.hpp"
#include "planner/occupancy.hpp"
#include "planner/skew.hpp"
#include "planner/stages.hpp"
#include "planner/threads.hpp"

#include <algorithm>

namespace fftrig {

namespace {

void add_convolution_tables(factor& m, int sign, table_set& tables) {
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

void add_tables(tiled_pass& p, table_set& tables) {
    for (stage& s : p.stages) {
        if (s.untangles()) {
            u64 const order = 2 * p.untangling->length;
            u64 const positions = order / (s.points() == 1 ? 2 : 4) + 1;
            p.untangling_table = tables.add(
                p.mirrors_columns()
                    ? table{table::kind::split_roots, order, p.sign, root_table_columns(order)}
                    : table{table::kind::twiddles, order, p.sign, positions, {1}});
        }
        if (u64 const span = p.twiddle_span(s); span > 1) {
            u64 const outputs = p.factors[s.along].slots(s.level);
            s.twiddle_table =
                tables.add({table::kind::twiddles, s.radix * span, -1, p.twiddle_columns(s),
                            tabulated_powers(outputs, p.twiddle_base)});
        }
    }
    for (factor& m : p.factors) {
        add_convolution_tables(m, p.sign, tables);
    }
    for (view* const v : {&p.in, &p.out}) {
        for (operation::any& each : v->operations) {
            if (auto* const t = std::get_if<operation::twiddle>(&each)) {
                t->offset = tables.add(
                    {table::kind::split_roots, t->order, t->sign, root_table_columns(t->order)});
            } else if (auto* const phase = std::get_if<operation::phase>(&each)) {
                phase->offset = tables.add(phase->values());
            }
        }
    }
}

u64 shared_threads(std::vector<tiled_pass> const& passes, target const& on) {
    std::vector<stage> stages;
    u64 local_bytes = 0;
    bool const is_chain = passes.front().array_slots > 0;
    for (tiled_pass const& p : passes) {
        // Copies adapt to any number of threads, so they count only where there is nothing else.
        bool const only_copies = std::ranges::all_of(p.stages, &stage::is_copy) && !is_chain;
        std::ranges::copy_if(p.stages, std::back_inserter(stages),
                             [&](stage const& s) { return only_copies || !s.is_copy(); });
        local_bytes = std::max(local_bytes, p.stages.size() > 1 ? p.tile_bytes() : 0);
    }
    return choose_threads(stages.empty() ? passes.front().stages : stages, local_bytes, on).threads;
}

void share_resources(kernel& k, target const& on) {
    k.resident_groups = ~u64{0};
    k.local_elements = k.joins() ? 1 : 0; // For the ticket.
    for (tiled_pass& p : k.passes) {
        budget_registers(p, on);
        k.local_elements = std::max(k.local_elements, p.local_elements);
        k.resident_groups = std::min(k.resident_groups, p.resident_groups);
    }
    k.local_elements += k.array_slots();
    k.launched_local_bytes = k.local_elements * k.passes.front().slot_bytes();
}

/// Whether a chirp or its spectrum would leave the cache between one k and the next.
bool strains_cache_with_tables(pass const& p, machine const& device) {
    u64 elements = p.filter && !p.filter->users ? p.filter->values.columns : 0;
    for (view const* const v : {&p.in, &p.out}) {
        auto const* const chirp = v->find<operation::chirp>();
        elements += chirp != nullptr ? chirp->values.order : 0;
    }
    return device.handover_cache_size > 0 &&
           elements * complex_bytes(p.fp) > device.handover_cache_size / 2;
}

u64 array_bytes(pass const& p) {
    u64 const lanes = std::ranges::max(p.dimensions, {}, &dimension::fixed_lanes).fixed_lanes;
    return p.array_slots * lanes * complex_bytes(p.fp);
}

} // namespace

view kernel::data(std::size_t place) const {
    if (place <= passes.size()) {
        return place == 0 ? passes.front().in : passes[place - 1].out;
    }
    if (place == filter_place()) {
        return {product()->at, {scalar_of(passes.front().fp)}};
    }
    bool const is_input = place == imaginary_place(side::in);
    view parts = plain(is_input ? passes.front().in : passes.back().out);
    parts.at.where = is_input ? buffer::input_imaginary : buffer::output_imaginary;
    return parts;
}

operation::multiply const* kernel::product() const {
    auto const found = std::ranges::find_if(passes, &pass::product);
    return found == passes.end() ? nullptr : found->product();
}

bool kernel::fits(machine const& device) const {
    return local_elements * passes.front().slot_bytes() <= device.local_memory_size;
}

u64 kernel::unit_bytes() const {
    return passes.back().groups_per_unit() * passes.back().tile_bytes();
}

u64 kernel::groups_per_unit(std::size_t first) const {
    return first == passes.size() ? 0
                                  : passes[first].groups_per_unit() + groups_per_unit(first + 1);
}

/// A few large groups each live long, so more is under way the more of a compute unit they fill. A
/// large unit leaves no room for that in the cache.
u64 kernel::lag_bytes() const {
    constexpr u64 usual_local_bytes = 140 << 10;
    if (resident_groups > 3 || unit_bytes() > chosen.lag_bytes) {
        return chosen.lag_bytes;
    }
    return chosen.lag_bytes * std::max(resident_groups * launched_local_bytes, usual_local_bytes) /
           usual_local_bytes;
}

launch_grid kernel::grid() const {
    launch_grid g{passes.front().units(), passes.back().units(), {}, {}};
    // Passes that have no handovers yet count as their last.
    for (std::size_t i = passes.size() - 1 - handovers.size(); i < passes.size(); ++i) {
        g.groups_per_unit.push_back(groups_per_unit(i));
    }
    std::ranges::transform(handovers, std::back_inserter(g.lags), &handover::lag);
    return g;
}

target beside_array(target on, u64 bytes) {
    on.device.local_memory_size -= bytes;
    on.device.reserved_local_bytes += bytes;
    return on;
}

kernel sketch_kernel(std::span<pass const> passes, target const& whole) {
    target const on = beside_array(whole, array_bytes(passes.front()));
    kernel k{.passes = {}, .chosen = on.prefer};
    for (pass const& p : passes) {
        k.passes.push_back(shape_tile(p, on));
    }
    k.threads = shared_threads(k.passes, on);
    for (tiled_pass& p : k.passes) {
        p.threads = k.threads;
        p.local_elements = p.stages.size() > 1 ? tile_slots(p.factors) : 0;
    }
    share_resources(k, on);
    return k;
}

void complete_kernel(kernel& k, target on) {
    on = beside_array(on, array_bytes(k.passes.front()));
    on.prefer = k.chosen;
    for (tiled_pass& p : k.passes) {
        p.resident_groups = k.resident_groups;
        lay_out_tile(p, on);
        p.skew = choose_skew(p, on);
        add_tables(p, k.tables);
    }
    share_resources(k, on);
    if (k.passes.size() == 1) {
        k.passes.front().walks_k_first = strains_cache_with_tables(k.passes.front(), on.device);
        k.launched_local_bytes = launched_local_bytes(k.passes.front(), on.device);
    }
}

} // namespace fftrig
