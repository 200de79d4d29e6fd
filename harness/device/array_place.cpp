#include "harness/device/array_place.hpp"

#include <algorithm>

namespace fftrig::verify {

array_place place_of(problem const& p, side s) {
    array_place own{storage_of(p, s)};
    array_place other{p.placement == placement::in_place
                          ? storage_of(p, s == side::in ? side::out : side::in)
                          : own.layout};
    own.origin = other.origin = std::max(own.layout.bytes_before(), other.layout.bytes_before());
    if (own.layout.element.is_split) {
        constexpr std::size_t allocation_alignment = 256;
        own.imaginary_distance = round_up(std::max(own.end(), other.end()), allocation_alignment);
    }
    return own;
}

std::size_t buffer_bytes(problem const& p, side s) {
    std::size_t const end =
        p.placement == placement::in_place
            ? std::max(place_of(p, side::in).end(), place_of(p, side::out).end())
            : place_of(p, s).end();
    return round_up(end, sizeof(std::uint32_t));
}

std::size_t filter_bytes(problem const& p) {
    return p.has_filter() ? filter_storage(p).span_bytes() : 0;
}

} // namespace fftrig::verify
