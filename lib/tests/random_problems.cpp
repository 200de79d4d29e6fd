#include "tests/random_problems.hpp"

#include "fftrig/layout.hpp"
#include "harness/cases/random_kinds.hpp"
#include "planner/tunable.hpp"
#include "tests/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fftrig::testing {

namespace {

u64 pick(std::mt19937_64& random, std::initializer_list<u64> choices) {
    return choices.begin()[random() % choices.size()];
}

/// Lays the axes out in `order`, each with some padding.
tensor_extents padded_strides(std::mt19937_64& random, tensor_extents const& shape,
                              std::vector<unsigned> const& order) {
    tensor_extents stride = {};
    u64 next = pick(random, {1, 1, 2});
    for (unsigned const i : order) {
        stride[i] = next;
        next = next * shape[i] + pick(random, {0, 0, 1, 3});
    }
    return stride;
}

void scramble_strides(std::mt19937_64& random, configuration& cfg) {
    bool const in_place = cfg.placement == placement::in_place;
    bool const padded_real = in_place && cfg.type != transform_type::c2c;
    auto const strides_for = [&](side_layout const& side) {
        std::vector<unsigned> order(side.rank);
        std::iota(order.begin(), order.end(), 0);
        std::shuffle(order.begin() + (padded_real ? 2 : 0), order.end(), random);
        return padded_strides(random, side.shape, order);
    };
    if (!in_place) {
        cfg.istride = strides_for(input_layout(cfg));
        cfg.ostride = strides_for(output_layout(cfg));
        return;
    }
    bool const forward = cfg.type == transform_type::r2c;
    cfg.istride = cfg.ostride = strides_for(forward ? output_layout(cfg) : input_layout(cfg));
    for (unsigned i = 2; i < cfg.dim + 2 && padded_real; ++i) {
        (forward ? cfg.istride : cfg.ostride)[i] *= 2;
    }
}

} // namespace

problem random_problem(std::mt19937_64& random, u64 max_points) {
    verify::random_stream stream(random());
    problem p = verify::draw_any_kind(stream, max_points);
    for (endpoint* const end : {&p.in, &p.out}) {
        if (end->element.is_native() && random() % 6 == 0) {
            end->callback = end == &p.in ? "load" : "store";
            p.callback_source = " ";
        }
    }
    p.placement = random() % 2 == 0 ? placement::either : p.placement;
    return p;
}

configuration with_callbacks(configuration cfg, bool load, bool store) {
    if (load || store) {
        cfg.callbacks = {" ", 1, load ? "load" : nullptr, store ? "store" : nullptr};
    }
    return cfg;
}

configuration random_configuration(std::mt19937_64& random, u64 max_points) {
    configuration cfg = {static_cast<unsigned>(pick(random, {1, 1, 1, 2, 2, 3})),
                         {pick(random, {1, 1, 1, 2, 3, 7, 20})},
                         random() % 2 == 0 ? precision::f32 : precision::f64};
    double room = std::log(static_cast<double>(max_points) / static_cast<double>(cfg.shape[0]));
    for (unsigned i = 1; i <= cfg.dim; ++i) {
        double const size = std::uniform_real_distribution(0.0, room)(random);
        cfg.shape[i] = static_cast<u64>(std::exp(size));
        room -= size;
    }
    std::shuffle(cfg.shape.begin() + 1, cfg.shape.begin() + 1 + cfg.dim, random);
    // Enough values that the error of a tiny transform is a mean, not one rounding.
    cfg.shape[cfg.dim + 1] = pick(random, {1, 2, 3, 5}) + 32 / points_per_transform(cfg);
    cfg.type = static_cast<transform_type>(random() % 3);
    bool const backward =
        cfg.type == transform_type::c2c ? random() % 2 == 0 : cfg.type == transform_type::c2r;
    cfg.dir = backward ? direction::backward : direction::forward;
    cfg.placement = static_cast<placement>(random() % 3);
    cfg.normalization = static_cast<normalization>(random() % 3);
    cfg.set_strides_default(cfg.placement != placement::out_of_place);
    if (random() % 2 == 0) {
        scramble_strides(random, cfg);
    }
    return with_callbacks(cfg, random() % 5 == 0, random() % 5 == 0);
}

target random_target(std::mt19937_64& random, any_transform const& transform) {
    device_info device = hopper;
    if (random() % 4 != 0) {
        device = {pick(random, {1, 24, 64, 256}),
                  {pick(random, {1, 8, 32})},
                  pick(random, {0, 512, 2048, 2048, 8192, 65536}),
                  random() % 5 == 0 ? device_type::cpu : device_type::gpu,
                  pick(random, {0, 4096, 1 << 20})};
    }
    // Few transforms here have enough of a batch for the usual choices.
    target on = random() % 3 != 0 ? default_target(transform.get(), work_class::large, {device})
                                  : default_target(transform, device);
    on.batches.first = std::clamp<u64>(transform.get().batch_count(), 1, on.batches.first);
    on.prefer.lag_bytes = 8192; // Enough for the few groups of a small transform.
    if (random() % 2 == 0) {
        preferences& p = on.prefer;
        for (tunable const& t : tunables(p)) {
            std::visit([&](auto member) { p.*member = t.values[random() % t.values.size()]; },
                       t.member);
        }
        // The rest, and values beyond those that the tuner tries.
        p.max_rader_prime = pick(random, {3, 19, 31});
        p.spare_registers = pick(random, {0, 32, 200});
        p.for_latency = random() % 3 == 0;
        p.max_lane_tile_bytes = pick(random, {1024, 262144});
        p.max_joined_passes = pick(random, {1, 2, 3, 5});
        p.max_unit_bytes = pick(random, {4096, 1 << 30});
        p.max_strip_bytes = pick(random, {0, 4096, 1 << 20});
        p.max_radix = pick(random, {2, 4, 8, 16, 32, 64});
        p.max_direct_prime = pick(random, {13, 31, 61});
        p.tile_bytes = pick(random, {256, 4096, 32768});
        p.points_per_thread = pick(random, {1, 4, 16, 32});
        p.direct_load_bytes = pick(random, {0, 32, 4096});
        p.direct_store_bytes = pick(random, {0, 32, 4096});
        p.scratch_bytes = pick(random, {1, 20000, 1 << 30});
        p.joined_tile_bytes = pick(random, {0, 4096});
        p.lag_bytes = 0;
        p.last_factor = pick(random, {0, 0, 2, 5});
        p.first_pass_bytes = pick(random, {0, 0, 256, 1024, 4096});
        p.outer_factor = pick(random, {0, 4, 16, 256});
        p.max_transform_bytes = pick(random, {256, 4096, 1 << 30});
        p.lanes = pick(random, {1, 1, 2, 8});
        p.resamples_on_load = random() % 3 != 0;
        p.resampled_rows = 1 + random() % 4;
        on.pinned.emplace_back(&preferences::resampled_rows);
    }
    return on;
}

} // namespace fftrig::testing
