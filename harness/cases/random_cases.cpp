#include "harness/cases/random_cases.hpp"

#include "harness/cases/random_kinds.hpp"

#include <fftrig/layout.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fftrig::verify {
namespace {

bool has_factor_over_13(std::size_t n) {
    std::size_t const common = std::gcd(n, std::size_t{2} * 3 * 5 * 7 * 11 * 13);
    return common == 1 ? n > 1 : has_factor_over_13(n / common);
}

/// In [1, most].
std::size_t log_uniform(random_stream& random, std::size_t most) {
    double const value = std::pow(static_cast<double>(most) + 1, random.fraction());
    return std::clamp<std::size_t>(static_cast<std::size_t>(value), 1, most);
}

/// Shares the points among the axes, in random proportions.
void draw_lengths(random_stream& random, configuration& cfg, std::size_t points) {
    bool const smooth = random.one_in(2);
    for (unsigned axis = 1; axis <= cfg.dim; ++axis) {
        unsigned const left = cfg.dim - axis + 1;
        double const share = left == 1 ? 1 : (0.25 + 1.5 * random.fraction()) / left;
        auto length = std::clamp<std::size_t>(std::llround(std::pow(points, share)), 1, points);
        while (smooth && has_factor_over_13(length)) {
            --length;
        }
        cfg.shape[axis] = length;
        points /= length;
    }
}

/// Nested strides, with the axes perhaps in another order, and with small gaps.
tensor_extents draw_strides(random_stream& random, side_layout const& side) {
    std::vector<unsigned> order(side.rank);
    std::iota(order.begin(), order.end(), 0);
    if (random.one_in(2)) {
        random.shuffle(order);
    }
    tensor_extents stride{};
    std::size_t span = 1;
    for (unsigned const axis : order) {
        stride[axis] = span + (random.one_in(3) ? 1 + random.below(2) : 0);
        if (side.shape[axis] > 1) {
            span = stride[axis] * side.shape[axis];
        }
    }
    return stride;
}

configuration draw_case(random_stream& random, std::size_t max_points) {
    configuration cfg{1, {1, 1, 1}, random.one_in(2) ? precision::f32 : precision::f64};
    cfg.dim = 1 + static_cast<unsigned>(random.below(max_fft_dim));
    cfg.type = static_cast<transform_type>(random.below(3));
    bool const is_complex = cfg.type == transform_type::c2c;
    bool const forward = is_complex ? random.one_in(2) : cfg.type == transform_type::r2c;
    cfg.dir = forward ? direction::forward : direction::backward;
    bool const in_place = random.one_in(2);
    cfg.placement = in_place ? placement::in_place : placement::out_of_place;

    draw_lengths(random, cfg, log_uniform(random, max_points));
    std::size_t const room = max_points / points_per_transform(cfg);
    cfg.shape[0] = random.one_in(4) ? std::min(room, 1 + log_uniform(random, 127)) : 1;
    cfg.shape[cfg.dim + 1] = log_uniform(random, room / cfg.shape[0]);
    cfg.set_strides_default(in_place);

    // In place, a real transform has the padded layout or none.
    if (random.one_in(3) && (is_complex || !in_place)) {
        cfg.istride = draw_strides(random, input_layout(cfg));
        cfg.ostride = in_place ? cfg.istride : draw_strides(random, output_layout(cfg));
    }
    validate(cfg);
    return cfg;
}

} // namespace

std::vector<sweep_case> draw_cases(random_draw const& draw) {
    random_stream random(draw.seed);
    std::vector<sweep_case> cases;
    while (cases.size() < draw.count) {
        cases.push_back({draw.of_all_kinds ? any_transform(draw_any_kind(random, draw.max_points))
                                           : draw_case(random, draw.max_points),
                         "random"});
    }
    return cases;
}

} // namespace fftrig::verify
