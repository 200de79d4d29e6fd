#include "cufft_layout.hpp"

#include <algorithm>

namespace fftrig::adapters {
namespace {

constexpr int most_axes = 3;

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
    std::size_t const real_size = scalar_bytes(p.input_detail.scalar);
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

bool continues(axis const& outer, axis const& inner) {
    return outer.input_stride == inner.length * inner.input_stride &&
           outer.output_stride == inner.length * inner.output_stride;
}

/// The plan for the axes from `first` to below `end`. Unless they include the last, it works in
/// place on the side of the spectrum.
cufft_pass pass_over(problem const& whole, int first, int end) {
    bool const has_last = end == whole.rank;
    bool const is_on_input = whole.type == FFTRIG_ADAPTER_C2R;
    std::vector<axis> axes;
    std::vector<axis> batch;
    for (int i = 0; i < whole.rank + whole.batch_rank; ++i) {
        axis a = i < whole.rank ? whole.axes[i] : whole.batch[i - whole.rank];
        if (!has_last) {
            a.input_stride = a.output_stride = is_on_input ? a.input_stride : a.output_stride;
            a.length = i + 1 == whole.rank && whole.type != FFTRIG_ADAPTER_C2C ? a.length / 2 + 1
                                                                               : a.length;
        }
        (i >= first && i < end ? axes : batch).push_back(a);
    }
    std::ranges::sort(batch, std::greater(), &axis::input_stride);
    for (std::size_t i = batch.size(); i-- > 1;) {
        if (batch[i - 1].length == 1 || continues(batch[i - 1], batch[i])) {
            batch[i].length *= batch[i - 1].length;
            batch.erase(batch.begin() + static_cast<std::ptrdiff_t>(i - 1));
        }
    }
    problem part = whole;
    part.type = has_last ? whole.type : FFTRIG_ADAPTER_C2C;
    part.rank = end - first;
    part.axes = axes.data();
    part.batch_rank = static_cast<int>(batch.size());
    part.batch = batch.data();
    part.is_packed = 0;
    void* const spectrum = is_on_input ? whole.input : whole.output;
    return {to_cufft_layout(part), part.type, has_last ? whole.input : spectrum,
            has_last ? whole.output : spectrum};
}

/// A plan for each run of neighbouring axes.
std::vector<cufft_pass> passes_by_runs(problem const& p) {
    std::vector<cufft_pass> passes;
    for (int end = p.rank, first = 0; end > 0; end = first) {
        for (first = end - 1; first > 0 && end - first < most_axes &&
                              p.axes[first - 1].input_stride > p.axes[first].input_stride &&
                              p.axes[first - 1].input_stride <=
                                  (p.axes[first].length + 2) * p.axes[first].input_stride;) {
            --first;
        }
        passes.insert(p.type == FFTRIG_ADAPTER_C2R ? passes.begin() : passes.end(),
                      pass_over(p, first, end));
    }
    return passes;
}

std::size_t calls_of(std::vector<cufft_pass> const& passes) {
    std::size_t calls = 0;
    for (cufft_pass const& each : passes) {
        calls += each.layout.calls;
    }
    return calls;
}

} // namespace

std::vector<cufft_pass> to_cufft_passes(problem const& p) {
    std::vector<cufft_pass> whole;
    try {
        whole = {{to_cufft_layout(p), p.type, p.input, p.output}};
        if (calls_of(whole) > 1) {
            std::vector<cufft_pass> const runs = passes_by_runs(p);
            return calls_of(runs) < calls_of(whole) ? runs : whole;
        }
    } catch (refusal const&) {
        return whole.empty() ? passes_by_runs(p) : whole;
    }
    return whole;
}

cufft_layout to_cufft_layout(problem const& p) {
    require_separate_real_rows(p);
    if (p.rank > most_axes || p.batch_rank > 2) {
        throw refusal(
            "cuFFT takes three axes and one batch, and the host loops over only one more");
    }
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
