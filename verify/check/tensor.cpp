#include "verify/check/tensor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace fftrig::verify {

tensor::tensor(side_layout const& side) : components(side.is_complex ? 2 : 1) {
    for (unsigned from = 0; from < side.rank; ++from) {
        unsigned const to = from + 1 == side.rank ? max_tensor_dim - 1 : from;
        shape[to] = side.shape[from];
        stride[to] = side.stride[from];
    }
}

tensor::index tensor::index_of(std::uint64_t element) const {
    index i{};
    for (unsigned axis = 0; axis < max_tensor_dim; ++axis) {
        i[axis] = element % shape[axis];
        element /= shape[axis];
    }
    return i;
}

std::uint64_t tensor::offset_of(index const& i) const {
    return std::inner_product(i.begin(), i.end(), stride.begin(), std::uint64_t{0});
}

bool tensor::may_overlap() const {
    std::array<unsigned, max_tensor_dim> axes{0, 1, 2, 3, 4};
    std::sort(axes.begin(), axes.end(), [&](auto a, auto b) { return stride[a] < stride[b]; });
    std::uint64_t span = 1;
    for (unsigned const axis : axes) {
        if (shape[axis] > 1) {
            if (stride[axis] < span) {
                return true;
            }
            span += (shape[axis] - 1) * stride[axis];
        }
    }
    return false;
}

std::string tensor::name_of(std::uint64_t element) const {
    index const i = index_of(element);
    return fmt::format("m = {}, n = ({}, {}, {}), k = {}", i[0], i[1], i[2], i[3], i[4]);
}

} // namespace fftrig::verify
