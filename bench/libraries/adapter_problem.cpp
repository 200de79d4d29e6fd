#include "bench/libraries/adapter_problem.hpp"

#include "harness/cases/sweep_case.hpp"

#include <fftrig/layout.hpp>

#include <algorithm>

namespace fftrig::bench {
namespace {

using axis = fftrig_adapter_axis;

axis axis_of(std::size_t length, std::size_t input_stride, std::size_t output_stride) {
    return {static_cast<std::ptrdiff_t>(length), static_cast<std::ptrdiff_t>(input_stride),
            static_cast<std::ptrdiff_t>(output_stride)};
}

bool continues(axis const& outer, axis const& inner) {
    return outer.input_stride == inner.length * inner.input_stride &&
           outer.output_stride == inner.length * inner.output_stride;
}

void join_if_possible(std::vector<axis>& batch) {
    if (continues(batch[1], batch[0])) {
        std::swap(batch[0], batch[1]);
    }
    if (continues(batch[0], batch[1])) {
        batch[1].length *= batch[0].length;
        batch.erase(batch.begin());
    }
}

std::size_t transform_span(side_layout const& side) {
    std::size_t span = 1;
    for (unsigned i = 1; i + 1 < side.rank; ++i) {
        span = std::max(span, side.shape[i] * side.stride[i]);
    }
    return span;
}

/// Of length 1, with strides that span a transform, as some libraries check them all the same.
axis batch_of_one(configuration const& cfg) {
    std::size_t const in = transform_span(input_layout(cfg));
    std::size_t const out = transform_span(output_layout(cfg));
    if (cfg.placement != placement::in_place || cfg.type == transform_type::c2c) {
        return axis_of(1, in, out);
    }
    return cfg.type == transform_type::r2c ? axis_of(1, 2 * out, out) : axis_of(1, in, 2 * in);
}

} // namespace

adapter_problem::adapter_problem(configuration const& cfg)
    : fftrig_adapter_problem{}, descriptor_(cfg.to_string()) {
    bool const keeps_first = cfg.type != transform_type::c2c || points_per_transform(cfg) == 1;
    for (unsigned i = cfg.dim + 2; i-- > 0;) {
        if (cfg.shape[i] > 1 || (i == 1 && keeps_first)) {
            (i == 0 || i > cfg.dim ? batch_ : axes_)
                .push_back(axis_of(cfg.shape[i], cfg.istride[i], cfg.ostride[i]));
        }
    }
    if (batch_.size() == 2) {
        join_if_possible(batch_);
    } else if (batch_.empty()) {
        batch_.push_back(batch_of_one(cfg));
    }
    descriptor = descriptor_.c_str();
    type = cfg.type == transform_type::c2c   ? FFTRIG_ADAPTER_C2C
           : cfg.type == transform_type::r2c ? FFTRIG_ADAPTER_R2C
                                             : FFTRIG_ADAPTER_C2R;
    is_double = cfg.fp == precision::f64;
    sign = static_cast<int>(cfg.dir);
    rank = static_cast<int>(axes_.size());
    axes = axes_.data();
    batch_rank = static_cast<int>(batch_.size());
    batch = batch_.data();
    is_packed = cfg.shape[0] == 1 && verify::has_default_strides(cfg);
}

} // namespace fftrig::bench
