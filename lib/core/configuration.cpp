#include "fftrig/configuration.hpp"

#include "core/problem.hpp"

#include <algorithm>
#include <ostream>

namespace fftrig {

namespace {

tensor_extents packed_strides(unsigned dim, tensor_extents shape, std::size_t row_length) {
    tensor_extents stride = {1};
    shape[1] = row_length;
    for (unsigned i = 1; i < std::min(dim, max_fft_dim) + 2; ++i) {
        stride[i] = stride[i - 1] * shape[i - 1];
    }
    return stride;
}

tensor_extents side_strides(unsigned dim, tensor_extents const& shape, transform_type type,
                            bool real_side, bool inplace) {
    std::size_t const bins = shape[1] / 2 + 1;
    if (type == transform_type::c2c || (real_side && !inplace)) {
        return packed_strides(dim, shape, shape[1]);
    }
    return packed_strides(dim, shape, real_side ? 2 * bins : bins);
}

} // namespace

char const* to_string(transform_type type) {
    switch (type) {
    case transform_type::c2c:
        return "c2c";
    case transform_type::r2c:
        return "r2c";
    case transform_type::c2r:
        return "c2r";
    }
    return "unknown";
}

tensor_extents default_istride(unsigned dim, tensor_extents const& shape, transform_type type,
                               bool inplace) {
    return side_strides(dim, shape, type, type == transform_type::r2c, inplace);
}

tensor_extents default_ostride(unsigned dim, tensor_extents const& shape, transform_type type,
                               bool inplace) {
    return side_strides(dim, shape, type, type == transform_type::c2r, inplace);
}

void configuration::set_strides_default(bool inplace) {
    istride = default_istride(dim, shape, type, inplace);
    ostride = default_ostride(dim, shape, type, inplace);
}

std::string configuration::to_string() const {
    configuration shown = *this; // It may be invalid.
    shown.dim = std::min(dim, max_fft_dim);
    return descriptor_of(to_problem(shown));
}

std::ostream& operator<<(std::ostream& os, configuration const& cfg) {
    return os << cfg.to_string();
}

} // namespace fftrig
