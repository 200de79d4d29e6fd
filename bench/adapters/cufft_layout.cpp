#include "bench/adapters/cufft_layout.hpp"

#include "bench/adapters/axes.hpp"
#include "harness/cases/sweep_case.hpp"

#include <fftrig/bad_configuration.hpp>
#include <fftrig/layout.hpp>

namespace fftrig::bench {
namespace {

/// cuFFT wants every pointer aligned to a complex number.
bool keeps_pointers_aligned(configuration const& cfg, axis const& loop) {
    return (cfg.type != transform_type::r2c || loop.in_stride % 2 == 0) &&
           (cfg.type != transform_type::c2r || loop.out_stride % 2 == 0);
}

/// Removes from the batch the axis that the host loops over.
axis take_loop(configuration const& cfg, std::vector<axis>& batch) {
    if (batch.size() < 2) {
        return {1, 0, 0};
    }
    if (batch[0].length < batch[1].length) {
        std::swap(batch[0], batch[1]);
    }
    if (!keeps_pointers_aligned(cfg, batch[1])) {
        std::swap(batch[0], batch[1]);
    }
    axis const loop = batch[1];
    if (!keeps_pointers_aligned(cfg, loop)) {
        throw bad_configuration("cuFFT has one batch axis, and a loop over the other would give it "
                                "real pointers that are not aligned to a complex number");
    }
    batch.pop_back();
    return loop;
}

cufft_layout::side to_side(side_layout const& layout, bool halved, std::size_t axis::*stride,
                           std::vector<axis> const& transform, axis const& batch,
                           axis const& loop) {
    cufft_layout::side side{.embed = {},
                            .stride = static_cast<long long>(transform.front().*stride),
                            .distance = static_cast<long long>(batch.*stride),
                            .bytes_per_call = loop.*stride * layout.element_size};
    for (std::size_t i = 0; i < transform.size(); ++i) {
        std::size_t const extent = halved && i == 0 ? layout.shape[1] : transform[i].length;
        std::size_t const inner = transform[i].*stride;
        std::size_t const outer =
            i + 1 < transform.size() ? transform[i + 1].*stride : extent * inner;
        if (inner == 0 || side.distance == 0 || outer % inner != 0 || outer / inner < extent) {
            throw bad_configuration("cuFFT needs each axis to be nested in the next");
        }
        side.embed.insert(side.embed.begin(), static_cast<long long>(outer / inner));
    }
    return side;
}

} // namespace

cufft_layout to_cufft_layout(configuration const& cfg) {
    require_separate_real_rows(cfg);
    axes a = simplest_axes(cfg);
    axis const loop = take_loop(cfg, a.batch);
    axis const batch = single_batch_axis(cfg, a);

    cufft_layout layout;
    for (axis const& t : a.transform) {
        layout.lengths.insert(layout.lengths.begin(), static_cast<long long>(t.length));
    }
    layout.batch = static_cast<long long>(batch.length);
    layout.calls = loop.length;
    // The basic layout is the one that cuFFT is tuned for.
    if (cfg.shape[0] > 1 || !verify::has_default_strides(cfg)) {
        layout.input = to_side(input_layout(cfg), cfg.type == transform_type::c2r, &axis::in_stride,
                               a.transform, batch, loop);
        layout.output = to_side(output_layout(cfg), cfg.type == transform_type::r2c,
                                &axis::out_stride, a.transform, batch, loop);
    }
    return layout;
}

} // namespace fftrig::bench
