#include "fftrig/transform_spec.hpp"

#include "core/problem.hpp"
#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"
#include "fftrig/layout.hpp"

#include <algorithm>

namespace fftrig {

namespace {

void require(bool holds, auto const&... fault) {
    if (!holds) {
        throw bad_configuration(concat(fault...));
    }
}

element_type element_of(dtype type) {
    bool const is_single = type == dtype::float32 || type == dtype::complex64;
    return {is_single ? precision::f32 : precision::f64,
            type == dtype::float32 || type == dtype::float64};
}

/// The transformed axes' numbers, as the problem wants them: the last named first.
std::vector<std::size_t> transformed_axes(transform_spec const& spec) {
    auto const rank = static_cast<std::int64_t>(spec.shape.size());
    require(rank > 0, "shape is empty; give the array's extents, slowest first");
    require(!spec.axes.empty(), "axes is empty; name those to transform, such as {-1}");
    std::vector<std::size_t> numbers;
    for (int const named : spec.axes) {
        require(named >= -rank && named < rank, "axes: ", named,
                " is not an axis of an array with ", rank, " axes");
        auto const number = static_cast<std::size_t>(named < 0 ? named + rank : named);
        require(std::ranges::count(numbers, number) == 0, "axes: ", number, " is named twice");
        require(spec.shape[number] > 0, "shape: axis ", number,
                " is transformed, but has length 0");
        numbers.insert(numbers.begin(), number);
    }
    require(numbers.size() <= max_fft_dim, "axes: a transform has at most ", max_fft_dim, " axes");
    return numbers;
}

std::vector<std::ptrdiff_t> strides_of(std::vector<std::ptrdiff_t> given,
                                       std::vector<std::size_t> const& shape, char const* name) {
    require(given.empty() || given.size() == shape.size(), name, " has ", given.size(),
            " entries, but shape has ", shape.size());
    for (std::size_t i = 0; i < given.size(); ++i) {
        require(given[i] >= 0 || shape[i] <= 1, name, ": negative strides are not supported");
    }
    if (given.empty()) {
        given.assign(shape.size(), 1);
        for (std::size_t i = shape.size(); i-- > 1;) {
            require(!__builtin_mul_overflow(given[i], std::max<std::size_t>(shape[i], 1),
                                            &given[i - 1]),
                    "shape: the number of elements overflows 64 bits");
        }
    }
    return given;
}

/// Merges batch axes that continue one another. They come fastest first, and leave as M and K.
std::pair<axis, axis> two_batches(std::vector<axis> const& batches, axis const& fastest) {
    std::vector<axis> merged;
    for (axis const& a : batches) {
        auto const continues = [&](axis const& inner) {
            return static_cast<u64>(a.in_stride) ==
                       inner.length * static_cast<u64>(inner.in_stride) &&
                   static_cast<u64>(a.out_stride) ==
                       inner.length * static_cast<u64>(inner.out_stride);
        };
        if (a.length == 0) {
            return {{axis_kind::batch, 1, 1, 1}, a};
        }
        if (auto const inner = std::ranges::find_if(merged, continues); inner != merged.end()) {
            require(!__builtin_mul_overflow(inner->length, a.length, &inner->length),
                    "shape: the number of elements overflows 64 bits");
        } else if (a.length > 1) {
            merged.push_back(a);
        }
    }
    require(merged.size() <= 2, "the axes that are not transformed form ", merged.size(),
            " separate batches, but at most 2 are supported; loop over one");
    axis const none{axis_kind::batch, 1, 1, 1};
    if (merged.size() == 1 && merged[0].out_stride >= fastest.out_stride) {
        return {none, merged[0]};
    }
    merged.resize(2, none);
    return {merged[0], merged[1]};
}

problem to_problem(transform_spec const& spec) {
    std::vector<std::size_t> numbers = transformed_axes(spec);
    require(spec.input.has_value(), "input is not set; give the array's dtype");
    element_type const in = element_of(spec.input.value_or(dtype{}));
    element_type const out = spec.output ? element_of(*spec.output) : element_type{in.part};
    require(in.part == out.part, "input and output must have the same precision");
    require(!in.is_real || !out.is_real, "input and output cannot both be real");

    // A configuration checks and carries all that is not an axis.
    configuration rest{1, {1, 1, 1}, in.part};
    rest.dir = spec.direction.value_or(out.is_real ? direction::backward : direction::forward);
    rest.type = in.is_real ? transform_type::r2c : out.is_real ? transform_type::c2r : rest.type;
    rest.callbacks = spec.callbacks;
    rest.set_strides_default(false);
    problem p = checked_problem(rest);
    p.placement =
        spec.placement.value_or(p.is_real() ? placement::out_of_place : placement::either);

    std::size_t const halved = p.is_real() ? numbers.front() : spec.shape.size();
    std::sort(numbers.begin() + (p.is_real() ? 1 : 0), numbers.end(), std::greater());
    auto const stored_shape = [&](element_type element) {
        std::vector<std::size_t> shape = spec.shape;
        if (p.is_real() && (!element.is_real || p.placement == placement::in_place)) {
            shape[halved] = (shape[halved] / 2 + 1) * (element.is_real ? 2 : 1);
        }
        return shape;
    };
    auto const in_strides = strides_of(spec.input_strides, stored_shape(in), "input_strides");
    auto const out_strides = strides_of(spec.output_strides, stored_shape(out), "output_strides");
    auto const axis_at = [&](std::size_t i, axis_kind kind) {
        return axis{kind, spec.shape[i], in_strides[i], out_strides[i]};
    };

    std::vector<axis> batches;
    for (std::size_t i = spec.shape.size(); i-- > 0;) {
        if (std::ranges::count(numbers, i) == 0) {
            batches.push_back(axis_at(i, axis_kind::batch));
        }
    }
    std::ranges::stable_sort(batches, {}, &axis::out_stride);
    auto [m, k] = two_batches(batches, axis_at(std::ranges::max(numbers), axis_kind::complex));
    p.axes = {m};
    for (std::size_t const i : numbers) {
        p.axes.push_back(axis_at(i, i == halved ? axis_kind::halved : axis_kind::complex));
    }
    p.axes.push_back(k);

    rest = to_configuration(p);
    rest.normalization = spec.normalization;
    p.factor = output_factor(rest);
    if (k.length == 1) {
        // Any stride would do. The usual one makes it the transform that a descriptor names.
        rest.set_strides_default(p.placement == placement::in_place);
        p.axes.back().in_stride = static_cast<std::int64_t>(rest.istride[rest.dim + 1]);
        p.axes.back().out_stride = static_cast<std::int64_t>(rest.ostride[rest.dim + 1]);
    }
    validate(p);
    return p;
}

} // namespace

configuration to_configuration(transform_spec const& spec) {
    configuration cfg = to_configuration(to_problem(spec));
    cfg.callbacks = spec.callbacks;
    cfg.normalization = spec.normalization;
    cfg.scale = 1;
    return cfg;
}

any_transform::any_transform(transform_spec const& spec)
    : problem_(std::make_shared<problem>(to_problem(spec))) {}

any_transform::any_transform(configuration const& cfg)
    : problem_(std::make_shared<problem>(checked_problem(cfg))) {}

} // namespace fftrig
