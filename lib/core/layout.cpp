#include "fftrig/layout.hpp"

#include "core/storage.hpp"

#include <cmath>

namespace fftrig {

namespace {

side_layout layout_of(configuration const& cfg, side s) {
    storage const stored = storage_of(to_problem(cfg), s);
    side_layout layout{cfg.dim + 2, cfg.shape, s == side::in ? cfg.istride : cfg.ostride,
                       !stored.element.is_real, stored.element.bytes()};
    layout.shape[1] = stored.axes[1].extent;
    return layout;
}

} // namespace

std::size_t side_layout::size() const {
    std::size_t count = 1;
    for (unsigned i = 0; i < rank; ++i) {
        count *= shape[i];
    }
    return count;
}

std::size_t side_layout::span_bytes() const {
    if (size() == 0) {
        return 0;
    }
    std::size_t last = 0;
    for (unsigned i = 0; i < rank; ++i) {
        last += (shape[i] - 1) * stride[i];
    }
    return (last + 1) * element_size;
}

side_layout input_layout(configuration const& cfg) {
    return layout_of(cfg, side::in);
}

side_layout output_layout(configuration const& cfg) {
    return layout_of(cfg, side::out);
}

bool is_small_batch(configuration const& cfg) {
    return cfg.shape[0] == 1 && cfg.shape[cfg.dim + 1] <= max_small_batch &&
           points_per_transform(cfg) <= 4096;
}

std::size_t points_per_transform(configuration const& cfg) {
    std::size_t points = 1;
    for (unsigned i = 1; i <= cfg.dim; ++i) {
        points *= cfg.shape[i];
    }
    return points;
}

double output_factor(configuration const& cfg) {
    auto const points = static_cast<double>(points_per_transform(cfg));
    switch (cfg.normalization) {
    case normalization::by_points:
        return cfg.scale / points;
    case normalization::by_sqrt_points:
    case normalization::ortho:
        return cfg.scale / std::sqrt(points);
    default:
        return cfg.scale;
    }
}

bool strides_allow_in_place(configuration const& cfg) {
    return strides_allow_in_place(to_problem(cfg));
}

} // namespace fftrig
