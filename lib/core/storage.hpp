#pragma once

#include "core/problem.hpp"

// Where a problem's arrays lie in their buffers.
namespace fftrig {

constexpr u64 magnitude(std::int64_t stride) {
    return stride < 0 ? 0 - static_cast<u64>(stride) : static_cast<u64>(stride);
}

/// A stride too large for the type is too large for any device, and stays so.
constexpr std::int64_t to_stride(u64 elements) {
    return elements > INT64_MAX ? INT64_MAX : static_cast<std::int64_t>(elements);
}

struct stored_axis {
    u64 extent;
    std::int64_t stride;
};

/// One array. A pointer to it is that of the element whose indices are all 0.
struct storage {
    std::vector<stored_axis> axes;
    element_type element;

    [[nodiscard]] u64 size() const;
    /// From the lowest element to the end of the highest.
    [[nodiscard]] u64 span_bytes() const;
    /// From the lowest element to the pointer, which negative strides set apart.
    [[nodiscard]] u64 bytes_before() const;
};

/// Of a side that is not cut.
u64 whole_extent(problem const& p, axis const& a, side s);
/// An extent that cuts nothing becomes 0, so that one transform has one descriptor.
void drop_needless_cuts(problem& p);
storage storage_of(problem const& p, side s);
/// A convolution's filter: a packed spectrum for each channel.
storage filter_storage(problem const& p);

/// Packs both sides, with the first axis fastest. In place each axis has room for either side.
void set_packed_strides(problem& p, bool in_place);
bool has_packed_strides(problem const& p, bool in_place);

/// Why the two sides cannot share a buffer, or null.
char const* obstacle_in_place(problem const& p);
inline bool strides_allow_in_place(problem const& p) {
    return obstacle_in_place(p) == nullptr;
}
/// Whether one buffer may be both input and output.
inline bool may_run_in_place(problem const& p) {
    return p.placement != placement::out_of_place && strides_allow_in_place(p);
}
/// Whether, in place, the reals of one m lie in the complex elements of others.
bool shares_slabs(problem const& p);

} // namespace fftrig
