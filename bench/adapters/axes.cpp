#include "bench/adapters/axes.hpp"

#include <fftrig/bad_configuration.hpp>
#include <fftrig/layout.hpp>

#include <algorithm>

namespace fftrig::bench {
namespace {

bool continues(axis const& inner, axis const& outer) {
    return outer.in_stride == inner.length * inner.in_stride &&
           outer.out_stride == inner.length * inner.out_stride;
}

std::size_t transform_span(side_layout const& side) {
    std::size_t span = 1;
    for (unsigned i = 1; i + 1 < side.rank; ++i) {
        span = std::max(span, side.shape[i] * side.stride[i]);
    }
    return span;
}

} // namespace

axes simplest_axes(configuration const& cfg) {
    axes a;
    bool const keeps_first = cfg.type != transform_type::c2c || points_per_transform(cfg) == 1;
    for (unsigned i = 0; i < cfg.dim + 2; ++i) {
        if (cfg.shape[i] > 1 || (i == 1 && keeps_first)) {
            (i == 0 || i > cfg.dim ? a.batch : a.transform)
                .push_back({cfg.shape[i], cfg.istride[i], cfg.ostride[i]});
        }
    }
    if (a.batch.size() == 2) {
        if (continues(a.batch[1], a.batch[0])) {
            std::swap(a.batch[0], a.batch[1]);
        }
        if (continues(a.batch[0], a.batch[1])) {
            a.batch[0].length *= a.batch[1].length;
            a.batch.pop_back();
        }
    }
    return a;
}

axis single_batch_axis(configuration const& cfg, axes const& a) {
    if (!a.batch.empty()) {
        return a.batch.front();
    }
    std::size_t const in = transform_span(input_layout(cfg));
    std::size_t const out = transform_span(output_layout(cfg));
    if (cfg.placement != placement::in_place || cfg.type == transform_type::c2c) {
        return {1, in, out};
    }
    return cfg.type == transform_type::r2c ? axis{1, 2 * out, out} : axis{1, in, 2 * in};
}

void require_separate_real_rows(configuration const& cfg) {
    if (cfg.placement == placement::in_place && cfg.type != transform_type::c2c &&
        cfg.istride[1] != 1) {
        throw bad_configuration("in place, the rows of a real transform must be contiguous");
    }
}

} // namespace fftrig::bench
