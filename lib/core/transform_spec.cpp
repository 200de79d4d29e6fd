#include "fftrig/transform_spec.hpp"

#include "core/storage.hpp"
#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"

#include <algorithm>
#include <cmath>

namespace fftrig {

namespace {

void require(bool holds, auto const&... fault) {
    if (!holds) {
        throw bad_configuration(concat(fault...));
    }
}

/// The real types come first, and both kinds in the order of `scalar`.
element_type element_of(dtype type, bool is_split) {
    auto const number = static_cast<std::size_t>(type);
    require(number < 2 * scalar_names.size(), "a dtype is not one of those that fftrig names");
    return {static_cast<scalar>(number % scalar_names.size()), number < scalar_names.size(),
            is_split};
}

/// Until they are merged, a problem has the spec's axes in the opposite order.
axis& axis_named(problem& p, int named, char const* member) {
    auto const rank = std::ssize(p.axes);
    require(named >= -rank && named < rank, member, ": ", named,
            " is not an axis of an array with ", rank, " axes");
    return p.axes.rbegin()[named < 0 ? named + rank : named];
}

void require_one_for_each_axis(auto const& given, transform_spec const& spec, char const* name) {
    require(given.empty() || given.size() == spec.shape.size(), name, " has ", given.size(),
            " entries, but shape has ", spec.shape.size());
}

/// Returns the last Fourier axis that is named, or null.
axis* set_roles(problem& p, transform_spec const& spec) {
    require(!spec.shape.empty(), "shape is empty; give the array's extents, slowest first");
    require(!spec.axes.empty(), "axes is empty; name those to transform, such as {-1}");
    require(spec.kinds.size() <= 1 || spec.kinds.size() == spec.axes.size(), "kinds has ",
            spec.kinds.size(), " entries, but axes has ", spec.axes.size());
    for (std::size_t const length : spec.shape) {
        p.axes.insert(p.axes.begin(), {axis_role::batch, length});
    }
    axis* last_fourier = nullptr;
    for (std::size_t i = 0; i < spec.axes.size(); ++i) {
        axis& a = axis_named(p, spec.axes[i], "axes");
        require(a.is_batch(), "axes: ", spec.axes[i], " is named twice");
        require(a.length > 0, "shape: axis ", spec.axes[i], " is transformed, but has length 0");
        a.role = axis_role::transform;
        a.kind = spec.kinds.empty() ? a.kind : spec.kinds[i % spec.kinds.size()];
        require(a.kind >= transform_kind::fourier && a.kind <= transform_kind::dst4,
                "kinds: one is not of those that fftrig names");
        last_fourier = a.is_fourier() ? &a : last_fourier;
    }
    for (int const named : spec.channel_axes) {
        axis_named(p, named, "channel_axes").is_channel = true;
    }
    return last_fourier;
}

void set_types(problem& p, transform_spec const& spec) {
    require(spec.input.has_value(), "input is not set; give the array's dtype");
    element_type const in = element_of(spec.input.value_or(dtype{}), spec.split_input);
    bool const keeps_type = p.has_filter() || !p.has_fourier_axes();
    element_type const out = spec.output
                                 ? element_of(*spec.output, spec.split_output)
                                 : element_type{is_integer(in.part) ? scalar::f32 : in.part,
                                                in.is_real && keeps_type, spec.split_output};
    require(is_narrow(in.part) || is_narrow(out.part) || in.part == out.part,
            "input and output must have the same precision");
    require(keeps_type || !in.is_real || !out.is_real,
            "input and output cannot both be real, unless there is a filter or no Fourier axis");
    require(!keeps_type || in.is_real == out.is_real,
            "with a filter or no Fourier axis, input and output are both real or both complex");
    p.in.element = in;
    p.out.element = out;
    p.compute = in.part == scalar::f64 || out.part == scalar::f64 ? precision::f64 : precision::f32;
}

/// A configuration checks the direction and the callbacks.
void set_direction_and_callbacks(problem& p, transform_spec const& spec) {
    configuration rest{1, {1, 1, 1}, p.compute};
    if (p.changes_type()) {
        rest.type = p.in.element.is_real ? transform_type::r2c : transform_type::c2r;
    }
    rest.dir = spec.direction.value_or(rest.type == transform_type::c2r ? direction::backward
                                                                        : direction::forward);
    rest.callbacks = spec.callbacks;
    rest.set_strides_default(false);
    problem const checked = checked_problem(rest);
    p.sign = checked.sign;
    p.in.callback = checked.in.callback;
    p.out.callback = checked.out.callback;
    p.callback_source = checked.callback_source;
    p.callbacks_take_user_data = checked.callbacks_take_user_data;
}

void set_extents(problem& p, transform_spec const& spec, side s) {
    char const* const name = s == side::in ? "input_shape" : "output_shape";
    std::vector<std::size_t> const& shape = s == side::in ? spec.input_shape : spec.output_shape;
    require_one_for_each_axis(shape, spec, name);
    for (std::size_t i = 0; i < shape.size(); ++i) {
        axis& a = p.axes[shape.size() - 1 - i];
        require(a.is_batch() ? shape[i] == a.length : shape[i] > 0, name, ": axis ", i,
                a.is_batch() ? " is a batch, so it must be as in shape" : " is 0");
        (s == side::in ? a.in_extent : a.out_extent) = a.is_batch() ? 0 : shape[i];
    }
}

void set_strides(problem& p, transform_spec const& spec) {
    require_one_for_each_axis(spec.input_strides, spec, "input_strides");
    require_one_for_each_axis(spec.output_strides, spec, "output_strides");
    u64 size = 1;
    for (axis const& a : p.axes) {
        require(!__builtin_mul_overflow(size, std::max({a.length, a.in_extent, u64{1}}), &size),
                "shape: the number of elements overflows 64 bits");
    }
    set_packed_strides(p, p.placement == placement::in_place);
    for (std::size_t i = 0; i < p.axes.size(); ++i) {
        axis& a = p.axes[p.axes.size() - 1 - i];
        a.in_stride = spec.input_strides.empty() ? a.in_stride : spec.input_strides[i];
        a.out_stride = spec.output_strides.empty() ? a.out_stride : spec.output_strides[i];
        // The strides now skip what a longer input has beyond the transform.
        a.in_extent = std::min(a.in_extent, whole_extent(p, a, side::in));
    }
    drop_needless_cuts(p);
}

bool continues(axis const& outer, axis const& inner) {
    auto const on = [&](side s) {
        return static_cast<u64>(outer.stride(s)) ==
               inner.length * static_cast<u64>(inner.stride(s));
    };
    return outer.is_batch() && inner.is_batch() && outer.is_channel == inner.is_channel &&
           on(side::in) && on(side::out);
}

/// Puts the axes in the order of memory, merges batches, and makes the outermost ones M and K.
void arrange_axes(problem& p) {
    std::vector<axis> given = std::move(p.axes);
    std::erase_if(given, [](axis const& a) { return a.is_batch() && a.length == 1; });
    if (!p.has_filter()) { // The filter's layout follows the order.
        std::ranges::stable_sort(given, {}, [](axis const& a) { return magnitude(a.out_stride); });
    }
    p.axes.clear();
    for (axis const& a : given) {
        if (!p.axes.empty() && continues(a, p.axes.back())) {
            p.axes.back().length *= a.length;
        } else {
            p.axes.push_back(a);
        }
    }
    if (!p.axes.front().is_batch()) {
        p.axes.insert(p.axes.begin(), {axis_role::batch, 1, 1, 1});
    }
    if (!p.axes.back().is_batch()) {
        // Any stride would do. The usual one makes it the transform that a descriptor names.
        problem packed = p;
        packed.axes.push_back({axis_role::batch, 1});
        set_packed_strides(packed, p.placement == placement::in_place);
        p.axes.push_back(packed.axes.back());
    }
    require(p.axes.size() <= max_middle_axes + 2, "shape: an array may have ", max_middle_axes,
            " axes, not counting batches that continue one another");
}

double factor_of(problem const& p, normalization how) {
    require(!p.has_filter() || how == normalization::none || how == normalization::by_points,
            "a convolution is always divided by its points; leave normalization alone");
    if (how == normalization::none) {
        return usual_factor(p);
    }
    return 1 / (how == normalization::by_points ? p.period() : std::sqrt(p.period()));
}

problem to_problem(transform_spec const& spec) {
    problem p{.filtering = spec.filtering};
    axis* const last_fourier = set_roles(p, spec);
    set_types(p, spec);
    if (p.is_real() && last_fourier != nullptr) {
        last_fourier->role = axis_role::halved;
    }
    set_direction_and_callbacks(p, spec);
    p.placement =
        spec.placement.value_or(p.changes_type() ? placement::out_of_place : placement::either);
    p.weighs_ends = spec.normalization == normalization::ortho && p.has_cosines_or_sines();
    p.factor = factor_of(p, spec.normalization);
    set_extents(p, spec, side::in);
    set_extents(p, spec, side::out);
    set_strides(p, spec);
    arrange_axes(p);
    return p;
}

} // namespace

configuration to_configuration(transform_spec const& spec) {
    configuration cfg = to_configuration(any_transform(spec).get());
    cfg.callbacks = spec.callbacks;
    cfg.normalization = spec.normalization;
    cfg.scale = 1;
    return cfg;
}

any_transform::any_transform(transform_spec const& spec) : any_transform(to_problem(spec)) {}

any_transform::any_transform(configuration const& cfg)
    : problem_(std::make_shared<problem>(checked_problem(cfg))) {}

any_transform::any_transform(problem const& p) : problem_(std::make_shared<problem>(p)) {
    validate(p);
}

std::string any_transform::to_string() const {
    return descriptor_of(get());
}

} // namespace fftrig
