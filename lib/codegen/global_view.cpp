#include "codegen/global_view.hpp"

#include "codegen/butterfly.hpp"
#include "codegen/symmetry.hpp"

#include <bit>
#include <utility>

namespace fftrig {

using ir::complex;
using ir::complex_vector;
using ir::condition;
using ir::index;

namespace {

/// The stride may be negative, and the product then too.
index stepped(index const& count, u64 stride) {
    auto const step = static_cast<std::int64_t>(stride);
    return step >= 0
               ? count * stride
               : index(0) - count.assume_below(max_offset / magnitude(step) + 1) * magnitude(step);
}

/// The element that store i takes.
std::pair<point, complex> turned(line const& where, complex_vector const& values, u64 i) {
    if (where.is_turned.never()) {
        return {where[i], values[i]};
    }
    u64 const before = (i + values.size() - 1) % values.size();
    // All stores but the first share the part of the address that is not constant.
    point p = where[std::min(i, before)];
    p[where.dimension] += where.step * (i == 0 ? select(where.is_turned, index(before), index(0))
                                               : select(where.is_turned, index(0), index(1)));
    return {p, select(where.is_turned, values[before], values[i])};
}

} // namespace

condition is_own_negative(index const& coordinate, u64 length) {
    return equals(coordinate, 0) | (condition(length % 2 == 0) & equals(coordinate, length / 2));
}

complex split_root(ir::builder& b, index const& exponent, u64 order, u64 offset) {
    u64 const columns = root_table_columns(order);
    index const e = exponent % order;
    return b.lookup(b.tables(), e % columns + offset) *
           b.lookup(b.tables(), e / columns + (offset + columns));
}

point line::operator[](u64 i) const {
    point p = first;
    p[dimension] += i * step;
    return p;
}

index batch_count(ir::builder& b) {
    return b.integer_argument({ir::parameter::kind::batch_count, 0, "batch_count"}, max_offset);
}

/// Forms are linear in the position, so its fastest digit carries all of it.
point moved(pass const& k, point p, form const& along, index const& position) {
    for (std::size_t i = 0; i < p.size(); ++i) {
        if (u64 const weight = along[k.dimensions[i].label]; weight != 0) {
            p[i] = weight == 1 ? position : 0;
        }
    }
    return p;
}

index negated(index const& coordinate, u64 length) {
    return select(equals(coordinate, 0), index(0), length - coordinate).assume_below(length);
}

global_view::global_view(ir::builder& b, tiled_pass const& k, side s, view const& v, data_port port)
    : b_(b), k_(k), side_(s), view_(v), port_(std::move(port)),
      element_(view_.stored().is_real ? ir::type::real : ir::type::complex) {
    if (auto const* const op = v.find<operation::resample>()) {
        resampler_.emplace(b, op->shape, k.sign);
    }
    if (auto const* const op = v.find<operation::correct>()) {
        corrector_.emplace(b, op->shape, k.sign);
    }
    if (auto const* const op = v.find<operation::shorten>()) {
        corrector_.emplace(b, op->shape, k.sign);
    }
}

ir::real global_view::take_scale() {
    return std::exchange(port_.scale, std::nullopt).value_or(ir::real());
}

index global_view::evaluate(form const& f, point const& p) const {
    index sum;
    for (std::size_t i = 0; i < p.size(); ++i) {
        sum += stepped(p[i], f[k_.dimensions[i].label]);
    }
    return sum;
}

condition global_view::exists(point const& p) const {
    condition all = true;
    bool is_behind_mirror = false;
    for (operation::any const& each : view_.operations) {
        is_behind_mirror = is_behind_mirror || std::holds_alternative<operation::mirror>(each);
        if (auto const* const pad = std::get_if<operation::pad>(&each)) {
            all =
                all & (evaluate(pad->position, is_behind_mirror ? in_memory(p) : p) < pad->length);
        }
    }
    return all;
}

point global_view::in_memory(point p) const {
    auto const* const mirror = view_.find<operation::mirror>();
    condition const mirrored = mirror != nullptr ? is_mirrored(*mirror, p) : false;
    if (mirrored.never()) {
        return p;
    }
    index const position = evaluate(mirror->position, p);
    index const stored =
        select(mirrored, mirror->length - minimum(position, mirror->length), position);
    for (std::size_t i = 0; i < p.size(); ++i) {
        if (is_reflected(*mirror, i)) {
            p[i] = select(mirrored, negated(p[i], k_.dimensions[i].extent), p[i]);
        }
    }
    return moved(k_, std::move(p), mirror->position, stored);
}

index global_view::address(point const& p) const {
    point inside = p;
    for (std::size_t i = 0; i < p.size() && view_.is_local(); ++i) {
        dimension const& d = k_.dimensions[i];
        inside[i] = d.counts_units ? p[i] % d.fixed_block : p[i];
    }
    return evaluate(view_.address, inside);
}

index global_view::offset(point const& p) const {
    index along;
    point stored = p;
    if (auto const* const pair = view_.find<operation::pair>()) {
        index const position = evaluate(pair->position, p);
        along = stepped(position / 2, pair->stride) + position % 2;
    } else if (auto const* const mirror = view_.find<operation::mirror>()) {
        along = evaluate(mirror->position, p);
        if (condition const mirrored = is_mirrored(*mirror, p); !mirrored.never()) {
            along = select(mirrored, mirror->length - along, along);
            for (std::size_t i = 0; i < p.size(); ++i) {
                if (is_reflected(*mirror, i)) {
                    stored[i] = select(mirrored, negated(p[i], k_.dimensions[i].extent), p[i]);
                }
            }
        }
        along = stepped(along, mirror->stride);
    } else if (auto const* const ends = view_.find<operation::real_ends>()) {
        for (std::size_t i = 0; i < p.size(); ++i) {
            if (ends->position[k_.dimensions[i].label] != 0) {
                stored[i] = select(equals(p[i], ends->last), index(0), p[i]);
            }
        }
    }
    return address(stored) + along;
}

std::vector<global_view::part_place> global_view::parts_of(point const& p) const {
    if (view_.element.is_split) {
        return {{port_.space, port_.origin + offset(p), true},
                {port_.imaginary.space, port_.imaginary.origin + offset(p), true}};
    }
    std::vector<part_place> places;
    if (auto const* const reals = view_.find<operation::symmetry>()) {
        for (auto const& part : {reals->re, reals->im}) {
            member const found =
                locate_member(*reals, part, evaluate(reals->position, in_memory(p)));
            places.push_back({port_.space,
                              port_.origin + address(p) + stepped(found.number, reals->stride),
                              found.exists});
        }
    }
    return places;
}

ir::lane_spread global_view::lanes(point const& p) {
    if (k_.lanes == 1 || view_.is_local()) {
        return {};
    }
    dimension const& d = k_.dimensions[k_.lane_dimension];
    ir::lane_spread spread{view_.address[d.label]};
    if (d.role == role::open_batch || d.extent % k_.lanes != 0) {
        index const extent = d.role == role::open_batch ? batch_count(b_) : d.extent;
        spread.last = minimum(extent - (p[k_.lane_dimension] + 1), k_.lanes - 1);
    }
    return spread;
}

// Conjugate symmetry: X[-k] = conj(X[k]), with k negated along all transformed dimensions.

bool global_view::is_reflected(operation::mirror const& op, std::size_t dimension) const {
    auto const& d = k_.dimensions[dimension];
    return d.is_transformed() && op.position[d.label] == 0;
}

condition global_view::is_mirrored(operation::mirror const& op, point const& p) const {
    return !(evaluate(op.position, p) < op.length / 2 + 1);
}

condition global_view::is_own_conjugate(operation::mirror const& op, point const& p) const {
    condition fixed = is_own_negative(evaluate(op.position, p), op.length);
    for (std::size_t i = 0; i < p.size(); ++i) {
        if (is_reflected(op, i)) {
            fixed = fixed & is_own_negative(p[i], k_.dimensions[i].extent);
        }
    }
    return fixed;
}

/// Whether the bin is mirrored onto one that is computed too.
condition global_view::is_stored_anyway(operation::mirror const& op, point const& p) const {
    condition const mirrored = is_mirrored(op, p);
    u64 radix = op.radix;
    if (radix == 0) {
        radix = k_.factors.front().hermitian ? k_.factors.front().length : 1;
    }
    return mirrored.never() ? mirrored
                            : mirrored & is_own_negative(evaluate(op.position, p) % radix, radix);
}

/// False where bins 0 and n / 2 come of sums and differences of reals alone.
bool global_view::rounds_real_bins(operation::mirror const& op) const {
    if (op.radix != 0) {
        return !std::has_single_bit(op.length);
    }
    return std::ranges::any_of(k_.factors, [&](factor const& m) {
        bool const is_last = m.how == method::butterfly && m.time_weight == 1;
        return m.is_convolution() ||
               (is_last && m.length % 2 == 1 && k_.dimensions[m.dimension].extent % 2 == 0);
    });
}

void global_view::apply(operation::mirror const& op, line const& where, complex_vector& values) {
    bool const clears = side_ == side::in || rounds_real_bins(op);
    for (u64 i = 0; i < values.size(); ++i) {
        ir::real& im = values[i].im;
        im = select(is_mirrored(op, where[i]), -im, im);
        im = clears ? select(is_own_conjugate(op, where[i]), ir::real(), im) : im;
        if (op.doubles) {
            values[i] = select(is_own_conjugate(op, where[i]), values[i], values[i] * 2);
        }
    }
}

void global_view::apply(operation::real_ends const& op, line const& where, complex_vector& values) {
    for (u64 i = 0; i < values.size() && side_ == side::in; ++i) {
        index const position = evaluate(op.position, where[i]);
        auto const [re, im] = values[i];
        values[i] = {select(equals(position, op.last), im, re),
                     select(is_own_negative(position, 2 * op.last), ir::real(), im)};
    }
}

void global_view::apply(operation::chirp const& op, line const& where, complex_vector& values) {
    for (u64 i = 0; i < values.size(); ++i) {
        index const at = minimum(evaluate(op.position, where[i]), op.values.order - 1);
        values[i] = values[i] * b_.lookup(b_.chirps(), at + op.offset);
    }
}

void global_view::apply(operation::twiddle const& op, line const& where, complex_vector& values) {
    auto const root = [&](index const& exponent) {
        return split_root(b_, exponent, op.order, op.offset);
    };
    // The exponent grows evenly along the line, so a few roots and their products cover it.
    index const row = evaluate(op.row, where.first) / op.row_divisor;
    index const column = evaluate(op.column, where.first);
    label const own = k_.dimensions[where.dimension].label;
    index const growth = (column * op.row[own] + row * op.column[own]) * where.step;
    complex_vector twiddles = {root(row * column)};
    for (u64 i = 1; i < values.size(); ++i) {
        u64 const leap = std::bit_floor(i);
        twiddles.push_back(twiddles[i - leap] * root(growth * leap));
    }
    for (u64 i = 0; i < values.size(); ++i) {
        values[i] = values[i] * twiddles[i];
    }
}

void global_view::apply(operation::real_sum const& op, line const& where, complex_vector& values) {
    for (u64 i = 0; i < values.size(); ++i) {
        values[i].im = select(equals(evaluate(op.position, where[i]), 0), ir::real(), values[i].im);
    }
}

void global_view::apply(operation::scale const& /*op*/, line const& /*where*/,
                        complex_vector& values) {
    for (complex& value : values) {
        value = port_.scale ? value * *port_.scale : value;
    }
}

void global_view::apply(operation::phase const& op, line const& where, complex_vector& values) {
    bool const is_listed = op.values().what == table::kind::phases;
    for (u64 i = 0; i < values.size(); ++i) {
        index const t = minimum(evaluate(op.position, in_memory(where[i])), op.count - 1);
        if (t.is_constant()) { // As in a row of one butterfly.
            values[i] = rotated(values[i], t.max() * op.step + op.start, op.order, op.sign,
                                static_cast<double>(op.gain));
            continue;
        }
        values[i] =
            values[i] * (is_listed ? b_.lookup(b_.tables(), t + op.offset)
                                   : split_root(b_, t * op.step + op.start, op.order, op.offset) *
                                         static_cast<double>(op.gain));
    }
}

void global_view::apply(operation::symmetry const& op, line const& where, complex_vector& values) {
    for (u64 i = 0; i < values.size(); ++i) {
        index const position = evaluate(op.position, in_memory(where[i]));
        values[i] = {weighed_member(op, op.re, position, values[i].re),
                     weighed_member(op, op.im, position, values[i].im)};
    }
}

void global_view::apply(operation::correct const& op, line const& where, complex_vector& values) {
    for (u64 i = 0; i < values.size(); ++i) {
        values[i] =
            corrector_.value().corrected(values[i], evaluate(op.position, in_memory(where[i])));
    }
}

complex global_view::filter_at(point const& p, condition const& is_wanted) {
    operation::multiply const& product = *view_.find<operation::multiply>();
    index const at = select(is_wanted, evaluate(product.position, in_memory(p)), index(0));
    complex const value = b_.lookup(port_.filter.space, port_.filter.origin + at);
    auto const* const mirror = view_.find<operation::mirror>();
    complex const own =
        select(mirror != nullptr ? is_mirrored(*mirror, p) : false, conj(value), value);
    return product.conjugates ? conj(own) : own;
}

complex global_view::fetch(point const& p, condition const& when) {
    return resampler_ ? new_sample(p, when) : load(p, when);
}

complex global_view::load(point const& p, condition const& when) {
    condition const wanted = when & exists(p);
    if (wanted.never()) {
        return {};
    }
    std::vector<part_place> const parts = parts_of(p);
    if (parts.empty()) {
        return b_.load(port_.space, element_, port_.origin + offset(p), wanted, lanes(p));
    }
    auto const load_part = [&](part_place const& part) {
        return b_.load(part.space, ir::type::real, part.offset, wanted & part.exists, lanes(p)).re;
    };
    return {load_part(parts[0]), load_part(parts[1])};
}

complex_vector global_view::prepare(line const& where, complex_vector fetched) {
    std::for_each(view_.operations.rbegin(), view_.operations.rend(),
                  [&](operation::any const& each) {
                      std::visit([&](auto const& op) { apply(op, where, fetched); }, each);
                  });
    return fetched;
}

void global_view::write(line const& where, complex_vector values,
                        std::vector<condition> const& when) {
    if (view_.find<operation::shorten>() == nullptr) {
        return store(where, std::move(values), when);
    }
    for (u64 i = 0; i < values.size(); ++i) {
        store_shortened(where[i], values[i], when[i]);
    }
}

void global_view::store(line const& where, complex_vector values,
                        std::vector<condition> const& when) {
    for (u64 i = 0; i < values.size() && view_.find<operation::multiply>() != nullptr; ++i) {
        values[i] = values[i] * filter_at(where[i], when[i] & exists(where[i]));
    }
    for (operation::any const& each : view_.operations) {
        std::visit([&](auto const& op) { apply(op, where, values); }, each);
    }
    auto const* const mirror = view_.find<operation::mirror>();
    auto const* const ends = view_.find<operation::real_ends>();
    // The halved axis is a batch here, so the whole line is at one position.
    index const position = ends != nullptr ? evaluate(ends->position, where.first) : 1;
    condition const is_end = ends != nullptr ? is_own_negative(position, 2 * ends->last) : false;
    for (u64 i = 0; i < values.size(); ++i) {
        auto const [p, value] = turned(where, values, i);
        condition const wanted = when[i] & exists(p) & (!is_end) &
                                 (mirror != nullptr ? !is_stored_anyway(*mirror, p) : true);
        if (wanted.never()) {
            continue;
        }
        std::vector<part_place> const parts = parts_of(p);
        if (parts.empty()) {
            b_.store(port_.space, element_, port_.origin + offset(p), value, wanted, lanes(p));
        }
        for (std::size_t n = 0; n < parts.size(); ++n) {
            b_.store(parts[n].space, ir::type::real, parts[n].offset,
                     {n == 0 ? value.re : value.im}, wanted & parts[n].exists, lanes(p));
        }
    }
    for (u64 i = 0; i < values.size() && !is_end.never(); ++i) {
        b_.store(port_.space, ir::type::real,
                 (port_.origin + offset(where[i])) * 2 + minimum(position, 1), values[i],
                 when[i] & exists(where[i]) & is_end);
    }
}

} // namespace fftrig
