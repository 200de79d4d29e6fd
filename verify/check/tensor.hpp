#pragma once

#include <fftrig/layout.hpp>

#include <array>
#include <cstdint>
#include <string>

namespace fftrig::verify {

/// One side of a transform, always with the five axes M, N1, N2, N3, K. Elements are numbered in
/// that order, M fastest. Kernels take it by value.
struct tensor {
    using index = std::array<std::uint64_t, max_tensor_dim>;

    index shape{1, 1, 1, 1, 1};
    index stride{};           ///< Elements.
    std::uint64_t components; ///< 1 for real elements, 2 for complex ones.

    explicit tensor(side_layout const& side);

    [[nodiscard]] std::uint64_t points() const { return shape[1] * shape[2] * shape[3]; }
    [[nodiscard]] std::uint64_t transforms() const { return shape[0] * shape[4]; }
    [[nodiscard]] std::uint64_t size() const { return points() * transforms(); }

    [[nodiscard]] index index_of(std::uint64_t element) const;
    [[nodiscard]] std::uint64_t offset_of(index const& i) const;
    [[nodiscard]] std::uint64_t transform_of(index const& i) const {
        return i[0] + shape[0] * i[4];
    }
    /// The position within its transform, N1 fastest.
    [[nodiscard]] std::uint64_t point_of(index const& i) const {
        return i[1] + shape[1] * (i[2] + shape[2] * i[3]);
    }

    /// False if the strides nest, so that no two elements can share an offset.
    [[nodiscard]] bool may_overlap() const;
    /// Such as `m = 0, n = (5, 0, 0), k = 3`.
    [[nodiscard]] std::string name_of(std::uint64_t element) const;
};

} // namespace fftrig::verify
