#pragma once

#include "core/storage.hpp"

namespace fftrig::verify {

/// Where the harness puts one side of a transform in its buffer. In place, the sides share one.
struct array_place {
    storage layout;
    /// The byte of the element whose indices are all 0. Negative strides make it more than 0.
    std::size_t origin = 0;
    /// Split imaginary parts lie so many bytes after the real ones.
    std::size_t imaginary_distance = 0;

    [[nodiscard]] std::size_t end() const {
        return origin - layout.bytes_before() + layout.span_bytes() + imaginary_distance;
    }
    /// Without gaps.
    [[nodiscard]] std::size_t data_bytes() const {
        return layout.size() * layout.element.bytes() * (layout.element.is_split ? 2 : 1);
    }
};

array_place place_of(problem const& p, side s);

/// In place, each is enough for both sides. They are whole words, as devices fill those.
std::size_t buffer_bytes(problem const& p, side s);

/// 0 without a filter.
std::size_t filter_bytes(problem const& p);

} // namespace fftrig::verify
