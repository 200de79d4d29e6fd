#include "bench/adapters/vkfft_layout.hpp"

#include "bench/adapters/axes.hpp"

#include <fftrig/bad_configuration.hpp>

#include <algorithm>

namespace fftrig::bench {
namespace {

bool is_contiguous(axis const& a) {
    return a.in_stride == 1 && a.out_stride == 1;
}

} // namespace

vkfft_layout to_vkfft_layout(configuration const& cfg, std::size_t most_axes) {
    axes a = simplest_axes(cfg);
    vkfft_layout layout;
    std::vector<axis> all = a.transform;
    if (!is_contiguous(all.front())) {
        if (cfg.type != transform_type::c2c) {
            throw bad_configuration("VkFFT halves only a contiguous axis");
        }
        auto const first = std::find_if(a.batch.begin(), a.batch.end(), is_contiguous);
        all.insert(all.begin(), first != a.batch.end() ? *first : axis{1, 1, 1});
        if (first != a.batch.end()) {
            a.batch.erase(first);
        }
        layout.first_is_batch = true;
    }
    if (a.batch.size() > 1) {
        throw bad_configuration("VkFFT takes a second batch axis only if it is contiguous");
    }
    if (all.size() > most_axes) {
        throw bad_configuration("VkFFT takes " + std::to_string(most_axes) + " axes, M included");
    }
    all.push_back(single_batch_axis(cfg, a));
    layout.batch = all.back().length;

    for (std::size_t i = 1; i < all.size(); ++i) {
        if (all[i].in_stride < all[i - 1].in_stride || all[i].out_stride < all[i - 1].out_stride) {
            throw bad_configuration("VkFFT needs each axis to be nested in the next");
        }
        layout.lengths.push_back(all[i - 1].length);
        layout.in_strides.push_back(all[i].in_stride);
        layout.out_strides.push_back(all[i].out_stride);
    }
    return layout;
}

} // namespace fftrig::bench
