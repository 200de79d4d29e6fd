#include "fftrig/layout.hpp"

#include <cmath>

namespace fftrig {

namespace {

side_layout layout_of(configuration const& cfg, tensor_extents const& stride, bool is_complex) {
    auto const real_size = static_cast<std::size_t>(cfg.fp);
    side_layout side{cfg.dim + 2, cfg.shape, stride, is_complex,
                     is_complex ? 2 * real_size : real_size};
    if (is_complex && cfg.type != transform_type::c2c) {
        side.shape[1] = side.shape[1] / 2 + 1;
    }
    return side;
}

/// Each row is transformed within its own bytes. The rows of all m may share theirs, as a slab.
bool is_padded_real_layout(side_layout const& real, side_layout const& complex) {
    auto const in_step = [&](unsigned i) { return real.stride[i] == complex.stride[i]; };
    if (real.shape[1] > 1 && !in_step(1)) {
        return false;
    }
    std::size_t slab = (complex.shape[1] - 1) * complex.stride[1] + 1;
    bool const slab_holds_m = real.shape[0] > 1 && in_step(0);
    if (slab_holds_m) {
        slab += (complex.shape[0] - 1) * complex.stride[0];
    }

    // The slabs must not interleave: taken by rising stride, each axis clears those before it.
    std::array<bool, max_tensor_dim> placed = {slab_holds_m, true};
    for (std::size_t span = slab;;) {
        unsigned next = real.rank;
        for (unsigned i = 0; i < real.rank; ++i) {
            if (!placed[i] && real.shape[i] > 1 &&
                (next == real.rank || complex.stride[i] < complex.stride[next])) {
                next = i;
            }
        }
        if (next == real.rank) {
            return true;
        }
        if (real.stride[next] != 2 * complex.stride[next] || complex.stride[next] < span) {
            return false;
        }
        placed[next] = true;
        span += (complex.shape[next] - 1) * complex.stride[next];
    }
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
    return layout_of(cfg, cfg.istride, cfg.type != transform_type::r2c);
}

side_layout output_layout(configuration const& cfg) {
    return layout_of(cfg, cfg.ostride, cfg.type != transform_type::c2r);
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
        return cfg.scale / std::sqrt(points);
    default:
        return cfg.scale;
    }
}

bool strides_allow_in_place(configuration const& cfg) {
    side_layout const in = input_layout(cfg);
    side_layout const out = output_layout(cfg);
    if (in.size() == 0) {
        return true;
    }
    if (cfg.type != transform_type::c2c) {
        return in.is_complex ? is_padded_real_layout(out, in) : is_padded_real_layout(in, out);
    }
    for (unsigned i = 0; i < in.rank; ++i) {
        if (in.shape[i] > 1 && in.stride[i] != out.stride[i]) {
            return false;
        }
    }
    return true;
}

} // namespace fftrig
