#pragma once

#include "harness/device/array_place.hpp"

#include <array>
#include <cstdint>
#include <string>

namespace fftrig::verify {

inline constexpr std::size_t most_axes = max_middle_axes + 2;

/// One array of a transform. Elements are numbered with the first axis fastest. Kernels take it by
/// value.
struct tensor {
    using index = std::array<std::uint64_t, most_axes>;

    std::uint64_t rank = 0;
    index shape{};
    index stride{}; ///< In numbers, real or imaginary. A negative one wraps.
    // What a step along each axis adds to an element's point, its transform and its channel.
    index point_weight{};
    index transform_weight{};
    index channel_weight{};
    std::uint64_t origin = 0;    ///< In numbers.
    std::uint64_t imaginary = 0; ///< From a real part to the imaginary one. 0 for real elements.
    std::uint64_t type = 0;      ///< A `scalar`.

    tensor(problem const& p, side s) : tensor(p, place_of(p, s)) {}
    tensor(problem const& p, array_place const& place);

    [[nodiscard]] scalar part() const { return static_cast<scalar>(type); }
    [[nodiscard]] bool is_complex() const { return imaginary != 0; }
    [[nodiscard]] std::uint64_t points() const { return count(point_weight); }
    [[nodiscard]] std::uint64_t transforms() const { return count(transform_weight); }
    [[nodiscard]] std::uint64_t channels() const { return count(channel_weight); }
    [[nodiscard]] std::uint64_t size() const { return points() * transforms(); }
    /// The extents of the transformed axes.
    [[nodiscard]] std::vector<std::size_t> extents() const;

    [[nodiscard]] index index_of(std::uint64_t element) const;
    [[nodiscard]] index index_of(std::uint64_t transform, std::uint64_t point) const;
    /// Of its real part, in numbers from the start of the buffer.
    [[nodiscard]] std::uint64_t offset_of(index const& i) const { return origin + dot(i, stride); }
    [[nodiscard]] std::uint64_t point_of(index const& i) const { return dot(i, point_weight); }
    [[nodiscard]] std::uint64_t transform_of(index const& i) const {
        return dot(i, transform_weight);
    }
    [[nodiscard]] std::uint64_t channel_of(index const& i) const { return dot(i, channel_weight); }

    /// False if the strides nest, so that no two elements can share an offset.
    [[nodiscard]] bool may_overlap() const;
    /// Such as `m = 0, n = (5, 0), k = 3`.
    [[nodiscard]] std::string name_of(std::uint64_t element) const;

  private:
    [[nodiscard]] std::uint64_t count(index const& weights) const;
    [[nodiscard]] std::uint64_t dot(index const& i, index const& weights) const;
};

} // namespace fftrig::verify
