#include "planner/search.hpp"

#include "planner/timing.hpp"

#include <algorithm>

namespace fftrig {

namespace {

struct knob {
    preference member;
    std::vector<u64> values;
};

/// Those that can change a kernel like this one, the weightiest first.
std::vector<knob> knobs_for(kernel const& k, target const& on) {
    using p = preferences;
    bool convolves = false;
    bool untangles = false;
    for (tiled_pass const& each : k.passes) {
        convolves = convolves || std::ranges::any_of(each.factors, [](factor const& m) {
                        return m.how == method::rader || m.how == method::bluestein;
                    });
        untangles = untangles || each.untangling;
    }
    if (k.joins() &&
        std::ranges::any_of(k.passes, [](pass const& each) { return each.filter.has_value(); })) {
        return {}; // The model ranks these worse than the rules do.
    }
    std::vector<u64> radices = {8, 12, 16, 24, 32};
    std::erase_if(radices, [&](u64 r) { return r > register_points(on.fp, on.device); });

    std::vector<knob> knobs = {{&p::segment_bytes, {32, 64, 128, 256}}, {&p::max_radix, radices}};
    if (untangles) {
        knobs.push_back({&p::untangle_in_butterflies, {0, 1}});
    }
    if (k.joins()) {
        knobs.push_back({&p::joined_tile_bytes, {32768, 65536, 131072}});
    } else if (k.array_slots() == 0) {
        knobs.push_back({convolves ? &p::convolution_tile_bytes : &p::tile_bytes,
                         {2048, 4096, 8192, 16384, 32768}});
    }
    knobs.insert(knobs.end(), {{&p::even_blocks, {0, 1}},
                               {&p::thread_percent, {70, 100, 150, 200}},
                               {&p::points_per_thread, {4, 16}},
                               {&p::for_latency, {0, 1}},
                               {&p::largest_radix_first, {0, 1}},
                               {&p::direct_load_bytes, {0, 128}},
                               {&p::direct_store_bytes, {0, 128}},
                               {&p::ample_registers, {64, 80, 96, 128}}});
    if (untangles) {
        knobs.push_back({&p::untangle_in_pairs, {0, 1}});
    }
    std::erase_if(knobs, [&](knob const& each) { return on.is_pinned(each.member); });
    return knobs;
}

} // namespace

std::optional<kernel> fastest_sketch(sketcher const& sketch, target on) {
    constexpr double least_step = 1.005;
    std::optional<kernel> usual = sketch(on);
    if (!usual || !on.prefer.searches) {
        return usual;
    }
    usual->predicted_microseconds = predicted_microseconds(*usual, on);
    kernel best = *usual;
    std::vector<knob> const knobs = knobs_for(best, on);
    std::size_t end = knobs.size();
    for (std::size_t i = 0; i < std::min(end, on.sweeps * knobs.size()); ++i) {
        auto const& [member, values] = knobs[i % knobs.size()];
        u64 const before = best.chosen.get(member);
        for (u64 const value : values) {
            on.prefer = best.chosen;
            on.prefer.set(member, value);
            std::optional<kernel> other = value == before ? std::nullopt : sketch(on);
            double const time = other && other->fits(on.device) ? predicted_microseconds(*other, on)
                                                                : best.predicted_microseconds;
            if (time * least_step < best.predicted_microseconds) {
                best = std::move(*other);
                best.predicted_microseconds = time;
                end = i + knobs.size();
            }
        }
    }
    double least_gain = best.joins() ? on.least_gain_joined : on.least_gain;
    if (best.passes.size() == 1 && best.passes[0].stages.size() < usual->passes[0].stages.size()) {
        least_gain = std::min(least_gain, on.least_gain_of_fewer_stages);
    }
    bool const gains = best.predicted_microseconds * least_gain < usual->predicted_microseconds;
    return gains ? std::move(best) : std::move(usual);
}

} // namespace fftrig
