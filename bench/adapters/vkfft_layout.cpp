#include "vkfft_layout.hpp"

#include <algorithm>
#include <string>

namespace fftrig::adapters {
namespace {

bool is_contiguous(axis const& a) {
    return a.input_stride == 1 && a.output_stride == 1;
}

} // namespace

vkfft_layout to_vkfft_layout(problem const& p, std::size_t most_axes) {
    std::vector<axis> batch = fastest_first(p.batch, p.batch_rank);
    vkfft_layout layout;
    std::vector<axis> all = fastest_first(p.axes, p.rank);
    if (!is_contiguous(all.front())) {
        if (p.type != FFTRIG_ADAPTER_C2C) {
            throw refusal("VkFFT halves only a contiguous axis");
        }
        auto const first = std::find_if(batch.begin(), batch.end(), is_contiguous);
        all.insert(all.begin(), first != batch.end() ? *first : axis{1, 1, 1});
        if (first != batch.end()) {
            batch.erase(first);
        }
        layout.first_is_batch = true;
    }
    if (batch.size() > 1) {
        throw refusal("VkFFT takes a second batch axis only if it is contiguous");
    }
    if (all.size() > most_axes) {
        throw refusal("VkFFT takes " + std::to_string(most_axes) + " axes, M included");
    }
    axis const last = all.back();
    axis const single{1, last.length * last.input_stride, last.length * last.output_stride};
    all.push_back(batch.empty() ? single : batch.front());
    layout.batch = all.back().length;

    for (std::size_t i = 1; i < all.size(); ++i) {
        if (all[i].input_stride < all[i - 1].input_stride ||
            all[i].output_stride < all[i - 1].output_stride) {
            throw refusal("VkFFT needs each axis to be nested in the next");
        }
        layout.lengths.push_back(all[i - 1].length);
        layout.in_strides.push_back(all[i].input_stride);
        layout.out_strides.push_back(all[i].output_stride);
    }
    return layout;
}

} // namespace fftrig::adapters
