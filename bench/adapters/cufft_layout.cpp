#include "cufft_layout.hpp"

namespace fftrig::adapters {
namespace {

/// cuFFT wants every pointer aligned to a complex number.
bool keeps_pointers_aligned(problem const& p, axis const& loop) {
    return (p.type != FFTRIG_ADAPTER_R2C || loop.input_stride % 2 == 0) &&
           (p.type != FFTRIG_ADAPTER_C2R || loop.output_stride % 2 == 0);
}

/// Removes from the batch the axis that the host loops over.
axis take_loop(problem const& p, std::vector<axis>& batch) {
    if (batch.size() < 2) {
        return {1, 0, 0};
    }
    if (batch[0].length < batch[1].length) {
        std::swap(batch[0], batch[1]);
    }
    if (!keeps_pointers_aligned(p, batch[1])) {
        std::swap(batch[0], batch[1]);
    }
    axis const loop = batch[1];
    if (!keeps_pointers_aligned(p, loop)) {
        throw refusal("cuFFT has one batch axis, and a loop over the other would give it "
                      "real pointers that are not aligned to a complex number");
    }
    batch.pop_back();
    return loop;
}

cufft_layout::side to_side(problem const& p, bool is_input, axis const& batch, axis const& loop) {
    auto const stride = is_input ? &axis::input_stride : &axis::output_stride;
    bool const is_real = p.type == (is_input ? FFTRIG_ADAPTER_R2C : FFTRIG_ADAPTER_C2R);
    bool const halved = p.type != FFTRIG_ADAPTER_C2C && !is_real;
    std::size_t const real_size = p.is_double != 0 ? sizeof(double) : sizeof(float);
    std::vector<axis> const transform = fastest_first(p.axes, p.rank);
    cufft_layout::side side{.embed = {},
                            .stride = transform.front().*stride,
                            .distance = batch.*stride,
                            .bytes_per_call = loop.*stride * real_size * (is_real ? 1 : 2)};
    for (std::size_t i = 0; i < transform.size(); ++i) {
        auto const extent = halved && i == 0 ? transform[i].length / 2 + 1 : transform[i].length;
        auto const inner = transform[i].*stride;
        auto const outer = i + 1 < transform.size() ? transform[i + 1].*stride : extent * inner;
        if (inner == 0 || side.distance == 0 || outer % inner != 0 || outer / inner < extent) {
            throw refusal("cuFFT needs each axis to be nested in the next");
        }
        side.embed.insert(side.embed.begin(), outer / inner);
    }
    return side;
}

} // namespace

cufft_layout to_cufft_layout(problem const& p) {
    require_separate_real_rows(p);
    std::vector<axis> batch = fastest_first(p.batch, p.batch_rank);
    axis const loop = take_loop(p, batch);

    cufft_layout layout;
    for (int i = 0; i < p.rank; ++i) {
        layout.lengths.push_back(p.axes[i].length);
    }
    layout.batch = batch.front().length;
    layout.calls = loop.length;
    // The basic layout is the one that cuFFT is tuned for.
    if (p.is_packed == 0) {
        layout.input = to_side(p, true, batch.front(), loop);
        layout.output = to_side(p, false, batch.front(), loop);
    }
    return layout;
}

} // namespace fftrig::adapters
