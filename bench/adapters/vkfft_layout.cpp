#include "vkfft_layout.hpp"

#include <algorithm>
#include <string>

namespace fftrig::adapters {
namespace {

struct listed_axis : axis {
    bool is_batch;
};

/// Fastest first, with the batch last.
std::vector<listed_axis> nested_axes(problem const& p) {
    std::vector<listed_axis> all;
    for (int i = p.rank; i-- > 0;) {
        all.push_back({p.axes[i], false});
    }
    if (has(p, FFTRIG_ADAPTER_CONVOLUTION)) { // Each transform gets a copy of its filter.
        all.push_back({p.batch[p.batch_rank - 1], true});
        all.back().length = static_cast<std::ptrdiff_t>(transforms_of(p));
        return all;
    }
    for (int i = p.batch_rank; i-- > 0;) {
        all.push_back({p.batch[i], true});
    }
    std::ranges::stable_sort(all, {}, &axis::input_stride);
    if (listed_axis const last = all.back(); !last.is_batch) {
        all.push_back(
            {{1, last.length * last.input_stride, last.length * last.output_stride}, true});
    }
    if (all.front().input_stride != 1 || all.front().output_stride != 1) {
        all.insert(all.begin(), {{1, 1, 1}, true});
    }
    return all;
}

} // namespace

vkfft_layout to_vkfft_layout(problem const& p, std::size_t most_axes) {
    bool const halves = p.type != FFTRIG_ADAPTER_C2C && !has(p, FFTRIG_ADAPTER_COSINES_AND_SINES);
    if (axis const& row = p.axes[p.rank - 1];
        halves && (row.input_stride != 1 || row.output_stride != 1)) {
        throw refusal("VkFFT halves only a contiguous axis");
    }
    if (has(p, FFTRIG_ADAPTER_CONVOLUTION) && p.is_packed == 0) {
        throw refusal("VkFFT convolves only packed arrays with the batch first");
    }
    std::vector<listed_axis> const all = nested_axes(p);
    if (all.size() - 1 > most_axes) {
        throw refusal("VkFFT takes " + std::to_string(most_axes) + " axes beside its batch");
    }
    vkfft_layout layout;
    layout.batch = all.back().length;
    for (std::size_t i = 1; i < all.size(); ++i) {
        if (all[i].input_stride < all[i - 1].input_stride ||
            all[i].output_stride < all[i - 1].output_stride) {
            throw refusal("VkFFT needs each axis to be nested in the next");
        }
        layout.lengths.push_back(all[i - 1].length);
        layout.omitted.push_back(all[i - 1].is_batch);
        layout.in_strides.push_back(all[i].input_stride);
        layout.out_strides.push_back(all[i].output_stride);
    }
    return layout;
}

} // namespace fftrig::adapters
