#include "verify/check/tensor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace fftrig::verify {

tensor::tensor(problem const& p, array_place const& place)
    : rank(p.axes.size()), type(static_cast<std::uint64_t>(place.layout.element.part)) {
    element_type const element = place.layout.element;
    std::uint64_t const number_bytes = bytes_of(element.part);
    origin = place.origin / number_bytes;
    imaginary = element.is_split  ? place.imaginary_distance / number_bytes
                : element.is_real ? 0
                                  : 1;
    for (std::size_t d = 0; d < rank; ++d) {
        shape[d] = place.layout.axes[d].extent;
        stride[d] = static_cast<std::uint64_t>(place.layout.axes[d].stride) *
                    (element.bytes() / number_bytes);
        index& weights = p.axes[d].is_batch() ? transform_weight : point_weight;
        weights[d] = count(weights);
        channel_weight[d] = p.axes[d].is_channel ? channels() : 0;
    }
}

std::uint64_t tensor::count(index const& weights) const {
    std::uint64_t all = 1;
    for (std::size_t d = 0; d < rank; ++d) {
        all *= weights[d] != 0 ? shape[d] : 1;
    }
    return all;
}

std::uint64_t tensor::dot(index const& i, index const& weights) const {
    return std::inner_product(i.begin(), i.begin() + rank, weights.begin(), std::uint64_t{0});
}

std::vector<std::size_t> tensor::extents() const {
    std::vector<std::size_t> all;
    for (std::size_t d = 0; d < rank; ++d) {
        if (point_weight[d] != 0) {
            all.push_back(shape[d]);
        }
    }
    return all;
}

tensor::index tensor::index_of(std::uint64_t element) const {
    index i{};
    for (std::size_t d = 0; d < rank; element /= shape[d++]) {
        i[d] = element % shape[d];
    }
    return i;
}

tensor::index tensor::index_of(std::uint64_t transform, std::uint64_t point) const {
    index i{};
    for (std::size_t d = 0; d < rank; ++d) {
        std::uint64_t& rest = point_weight[d] != 0 ? point : transform;
        i[d] = rest % shape[d];
        rest /= shape[d];
    }
    return i;
}

bool tensor::may_overlap() const {
    std::vector<std::pair<std::uint64_t, std::uint64_t>> axes;
    axes.reserve(rank);
    for (std::size_t d = 0; d < rank; ++d) {
        axes.emplace_back(magnitude(static_cast<std::int64_t>(stride[d])), shape[d]);
    }
    std::ranges::sort(axes);
    std::uint64_t span = 1;
    for (auto const& [step, extent] : axes) {
        if (extent > 1 && step < span) {
            return true;
        }
        span += (extent - 1) * step;
    }
    return false;
}

std::string tensor::name_of(std::uint64_t element) const {
    index const i = index_of(element);
    return fmt::format("m = {}, n = ({}), k = {}", i[0],
                       fmt::join(i.begin() + 1, i.begin() + rank - 1, ", "), i[rank - 1]);
}

} // namespace fftrig::verify
