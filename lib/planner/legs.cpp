#include "planner/legs.hpp"

#include <algorithm>

namespace fftrig {

namespace {

using digit_weights = std::vector<u64>;

digit_weights slowest_first(std::vector<u64> const& extents) {
    digit_weights w;
    for (std::size_t i = 0; i < extents.size(); ++i) {
        w.push_back(product_after(extents, i));
    }
    return w;
}

digit_weights fastest_first(std::vector<u64> const& extents) {
    digit_weights w;
    for (std::size_t i = 0; i < extents.size(); ++i) {
        w.push_back(product_before(extents, i));
    }
    return w;
}

view& view_at(pass& p, side s) {
    return s == side::in ? p.in : p.out;
}

weights& weights_at(pass& p, std::size_t dimension, side s) {
    return s == side::in ? p.dimensions[dimension].in : p.dimensions[dimension].out;
}

// The functions below work on a pass whose first dimensions are the digits of one axis.

void insert_digits(pass& p, unsigned axis, std::vector<u64> const& extents,
                   std::size_t transformed) {
    for (std::size_t i = extents.size(); i-- > 0;) {
        p.dimensions.insert(p.dimensions.begin(),
                            {.extent = extents[i],
                             .role = i == transformed ? role::transform : role::batch,
                             .label = axis_label(axis, i + 1)});
    }
}

void place_digits(pass& p, side s, digit_weights const& w, u64 length, u64 stride) {
    view& v = view_at(p, s);
    bool const by_position = v.half_spectrum || v.chirp || v.paired;
    if (by_position) {
        v.length = length;
        v.position_stride = stride;
    }
    for (std::size_t i = 0; i < w.size(); ++i) {
        weights& own = weights_at(p, i, s);
        (by_position ? own.position : own.offset) = w[i] * (by_position ? 1 : stride);
    }
}

/// The twiddles that follow the transform of digit `done`.
void attach_twiddles(pass& p, side s, std::vector<u64> const& factors, std::size_t done, int sign) {
    view_at(p, s).twiddle_order = factors[done] * product_after(factors, done);
    view_at(p, s).twiddle_sign = sign;
    weights_at(p, done, s).twiddle_row = 1;
    for (std::size_t i = done + 1; i < factors.size(); ++i) {
        weights_at(p, i, s).twiddle_column = product_after(factors, i);
    }
}

/// Transforms a chirp's response in place, into the order in which `bluestein` meets the filter.
void append_filter_setup(precision fp, std::vector<u64> const& factors, u64 offset,
                         std::vector<transfer>& setup) {
    for (std::size_t j = 0; j < factors.size(); ++j) {
        pass p{.fp = fp, .dimensions = {{.role = role::open_batch}}};
        p.dimensions.back().in.offset = p.dimensions.back().out.offset = product(factors);
        insert_digits(p, 1, factors, j);
        for (side const s : {side::in, side::out}) {
            place_digits(p, s, slowest_first(factors), 0, 1);
        }
        if (j + 1 < factors.size()) {
            attach_twiddles(p, side::out, factors, j, p.sign);
        } else {
            p.out.scale = 1 / static_cast<double>(product(factors));
        }
        setup.push_back({p, {buffer::chirps, offset}, {buffer::chirps, offset}});
    }
}

} // namespace

bool leg_builder::is_real(leg const& l) const {
    return l.first_axis == 1 && cfg_.type != transform_type::c2c;
}

tensor_extents leg_builder::spectrum_shape() const {
    tensor_extents shape = cfg_.shape;
    if (cfg_.type != transform_type::c2c) {
        shape[1] = shape[1] / 2 + 1;
    }
    return shape;
}

tensor_extents leg_builder::work_shape(leg const& l) const {
    tensor_extents shape = spectrum_shape();
    shape[l.first_axis] = product(l.factors);
    if (l.how == leg::kind::split && is_real(l)) {
        shape[1] = (l.factors[0] / 2 + 1) * product_after(l.factors, 0);
    }
    return shape;
}

/// A pass with every dimension but the given axes, as batches. K comes last.
transfer leg_builder::around(unsigned first_axis, unsigned last_axis, tensor const& from,
                             tensor const& to) const {
    pass p{.fp = cfg_.fp, .sign = static_cast<int>(cfg_.dir), .in = from.access, .out = to.access};
    if (!p.in.callback.empty() || !p.out.callback.empty()) {
        p.callback_source.assign(cfg_.callbacks.data, cfg_.callbacks.length);
        // A length taken with sizeof counts the terminating zero.
        p.callback_source.resize(std::min(p.callback_source.find('\0'), p.callback_source.size()));
        p.callbacks_take_user_data = cfg_.callbacks.takes_user_data;
    }
    tensor_extents const shape = spectrum_shape();
    for (unsigned i = 0; i < cfg_.dim + 2; ++i) {
        bool const open = i == cfg_.dim + 1;
        if (i < first_axis || i > last_axis) {
            p.dimensions.push_back({.extent = open ? 1 : shape[i],
                                    .role = open ? role::open_batch : role::batch,
                                    .in = {from.stride[i]},
                                    .out = {to.stride[i]},
                                    .label = axis_label(i)});
        }
    }
    return {p, from.at, to.at};
}

std::vector<transfer> leg_builder::in_running_order(std::vector<transfer> passes) const {
    if (cfg_.type == transform_type::c2r) {
        std::reverse(passes.begin(), passes.end());
        for (transfer& t : passes) {
            t = {transposed(t.problem), t.to, t.from};
        }
    }
    return passes;
}

transfer leg_builder::copy(tensor const& from, tensor const& to) const {
    transfer t = around(1, 1, from, to);
    u64 const length = from.access.real ? cfg_.shape[1] : spectrum_shape()[1];
    t.problem.dimensions.insert(t.problem.dimensions.begin(),
                                {.extent = length, .label = axis_label(1)});
    place_digits(t.problem, side::in, {1}, length, from.stride[1]);
    place_digits(t.problem, side::out, {1}, length, to.stride[1]);
    return t;
}

std::vector<transfer> leg_builder::on_chip(leg const& l, tensor const& time,
                                           tensor const& frequency, bool whole_slabs) const {
    transfer t = around(l.first_axis, l.last_axis, time, frequency);
    pass& p = t.problem;
    p.dimensions.front().indivisible = whole_slabs;
    for (unsigned i = l.last_axis; i > l.first_axis; --i) {
        p.dimensions.insert(p.dimensions.begin(), {.extent = cfg_.shape[i],
                                                   .role = role::transform,
                                                   .in = {time.stride[i]},
                                                   .out = {frequency.stride[i]},
                                                   .label = axis_label(i)});
    }
    if (is_real(l)) {
        p.type = transform_type::r2c;
        p.out.half_spectrum = true;
    }
    u64 const length = cfg_.shape[l.first_axis];
    insert_digits(p, l.first_axis, {length}, 0);
    place_digits(p, side::in, {1}, length, time.stride[l.first_axis]);
    place_digits(p, side::out, {1}, length, frequency.stride[l.first_axis]);
    return in_running_order({t});
}

// The first pass reverses the digits as it writes, so that the others can work in place.
std::vector<transfer> leg_builder::split(leg const& l, tensor const& time, tensor const& work,
                                         tensor const& frequency) const {
    unsigned const axis = l.first_axis;
    u64 const length = cfg_.shape[axis];
    std::vector<u64> kept = l.factors;
    if (is_real(l)) {
        kept[0] = kept[0] / 2 + 1;
    }

    std::vector<transfer> passes;
    for (std::size_t j = 0; j < l.factors.size(); ++j) {
        bool const first = j == 0;
        bool const last = j + 1 == l.factors.size();
        tensor const& from = first ? time : work;
        tensor const& to = last ? frequency : work;
        pass& p = passes.emplace_back(around(axis, axis, from, to)).problem;
        insert_digits(p, axis, first ? l.factors : kept, j);
        place_digits(p, side::in, first ? slowest_first(l.factors) : fastest_first(kept), length,
                     from.stride[axis]);
        if (last && is_real(l)) {
            p.out.half_spectrum = true;
            p.out.mirror_radix = l.factors[0];
        }
        place_digits(p, side::out, fastest_first(last ? l.factors : kept), length, to.stride[axis]);

        if (first && is_real(l)) {
            p.type = transform_type::r2c;
            p.out.half_spectrum = true;
            place_digits(p, side::out, {1}, l.factors[0], to.stride[axis]);
            p.dimensions.front().out.offset = 0;
        } else if (!last) {
            attach_twiddles(p, side::out, l.factors, j, p.sign);
        }
        if (j == 1 && is_real(l)) {
            // The first pass stores some bins mirrored, so its twiddles are simpler to apply here.
            attach_twiddles(p, side::in, l.factors, 0, p.sign);
        }
    }
    return in_running_order(passes);
}

// A convolution does not care in which order its spectrum lies, so every pass works in place.
std::vector<transfer> leg_builder::bluestein(leg const& l, tensor const& time, tensor const& work,
                                             tensor const& frequency, table_set& chirps,
                                             std::vector<transfer>& setup) const {
    unsigned const axis = l.first_axis;
    u64 const length = cfg_.shape[axis];
    int const sign = static_cast<int>(cfg_.dir);
    u64 const chirp = chirps.add({table::kind::chirp, length, sign});
    std::size_t const known_tables = chirps.entries().size();
    u64 const filter =
        chirps.add({table::kind::chirp_response, length, sign, product(l.factors), l.factors});
    if (chirps.entries().size() > known_tables) {
        append_filter_setup(cfg_.fp, l.factors, filter, setup);
    }

    tensor source = time;
    tensor sink = frequency;
    sink.access.half_spectrum = is_real(l);
    sink.access.mirror_radix = 1;
    if (cfg_.type == transform_type::c2r) {
        std::swap(source, sink);
    }
    source.access.chirp = sink.access.chirp = true;

    std::vector<transfer> passes;
    std::size_t const turn = l.factors.size() - 1;
    for (std::size_t i = 0; i <= 2 * turn; ++i) {
        std::size_t const j = i <= turn ? i : 2 * turn - i;
        tensor const& from = i == 0 ? source : work;
        tensor const& to = i == 2 * turn ? sink : work;
        pass& p = passes.emplace_back(around(axis, axis, from, to)).problem;
        p.sign = i <= turn ? -1 : 1;
        p.convolves = i == turn;
        p.chirp_table = p.convolves ? filter : chirp;
        insert_digits(p, axis, l.factors, j);
        place_digits(p, side::in, slowest_first(l.factors), length, from.stride[axis]);
        place_digits(p, side::out, slowest_first(l.factors), length, to.stride[axis]);
        for (std::size_t d = 0; d <= turn && p.convolves; ++d) {
            p.dimensions[d].filter = product_after(l.factors, d);
        }
        if (i < turn) {
            attach_twiddles(p, side::out, l.factors, j, -1);
        } else if (j > 0) {
            attach_twiddles(p, side::out, l.factors, j - 1, 1);
        }
    }
    return passes;
}

} // namespace fftrig
