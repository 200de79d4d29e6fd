#include "codegen/global_view.hpp"

#include <bit>

namespace fftrig {

using ir::complex;
using ir::complex_vector;
using ir::condition;
using ir::index;

namespace {

constexpr u64 max_offset = u64{1} << 56;

ir::builtin offset_argument(ir::memory space) {
    if (space == ir::memory::between) {
        return ir::builtin::between_offset;
    }
    return space == ir::memory::in ? ir::builtin::in_offset : ir::builtin::out_offset;
}

/// Whether the conjugate symmetry of a half spectrum runs along this dimension too.
bool is_reflected(dimension const& d, side s) {
    return d.role == role::transform && weights_of(d, s).position == 0;
}

} // namespace

point line::operator[](u64 i) const {
    point p = first;
    p[dimension] += i * step;
    return p;
}

index batch_count(ir::builder& b) {
    return b.input(ir::builtin::batch_count, max_offset);
}

index negated(index const& coordinate, u64 length) {
    return select(equals(coordinate, 0), index(0), length - coordinate).assume_below(length);
}

global_view::global_view(ir::builder& b, kernel const& k, side s, ir::memory space)
    : b_(b), k_(k), side_(s), view_(view_of(k.problem, s)), space_(space),
      element_(view_.real ? ir::type::real : ir::type::complex),
      origin_(b.input(offset_argument(space), max_offset)) {}

index global_view::weighted(point const& p, u64 weights::*quantity) const {
    index sum;
    for (std::size_t i = 0; i < p.size(); ++i) {
        sum += p[i] * (weights_of(k_.problem.dimensions[i], side_).*quantity);
    }
    return sum;
}

index global_view::position(point const& p) const {
    return weighted(p, &weights::position);
}

condition global_view::exists(point const& p) const {
    return view_.chirp ? position(p) < view_.length : true;
}

condition global_view::is_mirrored(point const& p) const {
    return view_.half_spectrum ? !(position(p) < view_.length / 2 + 1) : false;
}

condition global_view::is_own_conjugate(point const& p) const {
    auto const is_fixed = [](index const& x, u64 length) {
        return equals(x, 0) | (condition(length % 2 == 0) & equals(x, length / 2));
    };
    condition fixed = condition(view_.half_spectrum) & is_fixed(position(p), view_.length);
    for (std::size_t i = 0; i < p.size(); ++i) {
        if (is_reflected(k_.problem.dimensions[i], side_)) {
            fixed = fixed & is_fixed(p[i], k_.problem.dimensions[i].extent);
        }
    }
    return fixed;
}

condition global_view::has_computed_conjugate(point const& p) const {
    u64 radix = view_.mirror_radix;
    if (radix == 0) {
        radix = k_.modes.front().hermitian ? k_.modes.front().length : 1;
    }
    index const digit = position(p) % radix;
    return equals(digit, 0) | (condition(radix % 2 == 0) & equals(digit, radix / 2));
}

index global_view::offset(point const& p) const {
    condition const mirrored = is_mirrored(p);
    index along = position(p);
    point stored = p;
    if (!mirrored.never()) {
        along = select(mirrored, view_.length - along, along);
        for (std::size_t i = 0; i < p.size(); ++i) {
            if (dimension const& d = k_.problem.dimensions[i]; is_reflected(d, side_)) {
                stored[i] = select(mirrored, negated(p[i], d.extent), p[i]);
            }
        }
    }
    return origin_ + weighted(stored, &weights::offset) +
           (view_.paired ? along / 2 * view_.position_stride + along % 2
                         : along * view_.position_stride);
}

ir::lane_spread global_view::lanes(point const& p) {
    if (k_.lanes == 1) {
        return {};
    }
    dimension const& d = k_.problem.dimensions[k_.lane_dimension];
    ir::lane_spread spread{weights_of(d, side_).offset};
    if (d.role == role::open_batch || d.extent % k_.lanes != 0) {
        index const extent = d.role == role::open_batch ? batch_count(b_) : d.extent;
        spread.last = minimum(extent - (p[k_.lane_dimension] + 1), k_.lanes - 1);
    }
    return spread;
}

complex global_view::root(index const& exponent) {
    u64 const table = side_ == side::in ? k_.input_roots : k_.output_roots;
    u64 const columns = root_table_columns(view_.twiddle_order);
    index const e = exponent % view_.twiddle_order;
    return b_.lookup(ir::memory::tables, e % columns + table) *
           b_.lookup(ir::memory::tables, e / columns + (table + columns));
}

complex_vector global_view::modulated(line const& where, complex_vector values) {
    if (view_.twiddle_order != 0) {
        // The exponent grows evenly along the line, so a few roots and their products cover it.
        index const row = weighted(where.first, &weights::twiddle_row);
        index const column = weighted(where.first, &weights::twiddle_column);
        weights const& own = weights_of(k_.problem.dimensions[where.dimension], side_);
        index const growth = (column * own.twiddle_row + row * own.twiddle_column) * where.step;
        complex_vector twiddles = {root(row * column)};
        for (u64 i = 1; i < values.size(); ++i) {
            u64 const leap = std::bit_floor(i);
            twiddles.push_back(twiddles[i - leap] * root(growth * leap));
        }
        for (u64 i = 0; i < values.size(); ++i) {
            values[i] = values[i] * twiddles[i];
        }
    }
    for (u64 i = 0; i < values.size(); ++i) {
        if (view_.chirp) {
            index const at = minimum(position(where[i]), view_.length - 1);
            values[i] = values[i] * b_.lookup(ir::memory::chirps, at + k_.problem.chirp_table);
        }
        values[i] = values[i] * view_.scale;
    }
    return values;
}

complex global_view::fetch(point const& p, condition const& when) {
    condition const wanted = when & exists(p);
    return wanted.never() ? complex{} : b_.load(space_, element_, offset(p), wanted, lanes(p));
}

complex_vector global_view::prepare(line const& where, complex_vector fetched) {
    for (u64 i = 0; i < fetched.size(); ++i) {
        ir::real& im = fetched[i].im;
        im = select(is_own_conjugate(where[i]), ir::real(), select(is_mirrored(where[i]), -im, im));
    }
    return modulated(where, std::move(fetched));
}

void global_view::write(line const& where, complex_vector values,
                        std::vector<condition> const& when) {
    values = modulated(where, std::move(values));
    for (u64 i = 0; i < values.size(); ++i) {
        point const p = where[i];
        condition const mirrored = is_mirrored(p);
        condition wanted = when[i] & exists(p);
        if (!mirrored.never()) {
            wanted = wanted & !(mirrored & has_computed_conjugate(p));
        }
        if (!wanted.never()) {
            b_.store(space_, element_, offset(p), select(mirrored, conj(values[i]), values[i]),
                     wanted, lanes(p));
        }
    }
}

} // namespace fftrig
