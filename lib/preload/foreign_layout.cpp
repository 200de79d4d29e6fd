#include "preload/foreign_layout.hpp"

#include "fftrig/bad_configuration.hpp"

namespace fftrig::preload {

namespace {

bool is_real(std::optional<dtype> type) {
    return type < dtype::complex64;
}

/// One for each length, and last the batch's.
std::vector<std::int64_t> strides_of(many_layout::side const& side,
                                     std::vector<std::int64_t> extents) {
    extents = side.embed.empty() ? extents : side.embed;
    std::vector<std::int64_t> strides(extents.size() + 1);
    std::int64_t next = side.stride;
    for (std::size_t i = extents.size(); i-- > 0;) {
        strides[i] = next;
        if (__builtin_mul_overflow(next, extents[i], &next)) {
            throw bad_configuration("the size of an array overflows");
        }
    }
    strides.back() = side.distance.value_or(next);
    return strides;
}

} // namespace

void set_axes(transform_spec& spec, std::vector<foreign_axis> const& transformed,
              std::vector<foreign_axis> const& batches) {
    for (auto const* const list : {&batches, &transformed}) {
        for (foreign_axis const& a : *list) {
            if (a.length < 0) {
                throw bad_configuration("a length is negative");
            }
            if (list == &transformed) {
                spec.axes.push_back(static_cast<int>(spec.shape.size()));
            }
            spec.shape.push_back(static_cast<std::size_t>(a.length));
            spec.input_strides.push_back(a.input_stride);
            spec.output_strides.push_back(a.output_stride);
        }
    }
}

void set_axes(transform_spec& spec, many_layout const& layout) {
    auto const own_extents = [&](std::optional<dtype> type) {
        std::vector<std::int64_t> extents = layout.lengths;
        if (is_real(spec.input) != is_real(spec.output) && !extents.empty()) {
            std::int64_t const bins = extents.back() / 2 + 1;
            extents.back() = !is_real(type)                          ? bins
                             : spec.placement == placement::in_place ? 2 * bins
                                                                     : extents.back();
        }
        return extents;
    };
    auto const in = strides_of(layout.input, own_extents(spec.input));
    auto const out = strides_of(layout.output, own_extents(spec.output));
    std::vector<foreign_axis> axes;
    axes.reserve(layout.lengths.size());
    for (std::size_t i = 0; i < layout.lengths.size(); ++i) {
        axes.push_back({layout.lengths[i], in[i], out[i]});
    }
    set_axes(spec, axes, {{layout.batch, in.back(), out.back()}});
}

} // namespace fftrig::preload
