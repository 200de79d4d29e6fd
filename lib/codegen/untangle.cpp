#include "codegen/untangle.hpp"

namespace fftrig {

using ir::complex;
using ir::complex_vector;
using ir::condition;
using ir::index;

namespace {

/// A coordinate's share of the position along the halved axis, in the batches or the transform.
u64 weight_of(tiled_pass const& k, std::size_t i, bool transformed) {
    dimension const& d = k.dimensions[i];
    return d.is_transformed() == transformed ? k.untangling->position[d.label] : 0;
}

index column_of(tiled_pass const& k, point const& p) {
    index column;
    for (std::size_t i = 0; i < p.size(); ++i) {
        column += p[i] * weight_of(k, i, false);
    }
    return column;
}

/// The slowest digit takes all that is left.
void set_column(tiled_pass const& k, point& p, index const& column) {
    u64 slowest = 0;
    for (std::size_t i = 0; i < p.size(); ++i) {
        slowest = std::max(slowest, weight_of(k, i, false));
    }
    for (std::size_t i = 0; i < p.size(); ++i) {
        if (u64 const weight = weight_of(k, i, false); weight != 0) {
            p[i] = weight == slowest ? column / weight : column / weight % k.dimensions[i].extent;
        }
    }
}

std::size_t image_dimension(tiled_pass const& k) {
    return static_cast<std::size_t>(
        std::ranges::find(k.dimensions, image_label, &dimension::label) - k.dimensions.begin());
}

} // namespace

point mirror_columns(tiled_pass const& k, point p) {
    if (k.mirrors_columns()) {
        index const image = std::exchange(p[image_dimension(k)], 0);
        index const column = column_of(k, p);
        u64 const columns = k.untangling->columns;
        set_column(
            k, p, select(equals(image, 0), column, negated(column.assume_below(columns), columns)));
    }
    return p;
}

condition is_own_column(tiled_pass const& k, point const& p, side s) {
    if (!k.mirrors_columns()) {
        return true;
    }
    index const column = column_of(k, p);
    u64 const columns = k.untangling->columns;
    condition const is_repeat =
        s == side::in ? false : is_own_negative(column, columns) & equals(p[image_dimension(k)], 1);
    return (column < columns / 2 + 1) & !is_repeat;
}

index untangler::slot_of(task const& j, point const& frequencies, u64 image, std::size_t except) {
    std::vector<index> coordinates = j.coordinates;
    for (std::size_t i = 0; i < k_.factors.size(); ++i) {
        factor const& m = k_.factors[i];
        if (m.how != method::batch) {
            coordinates[i] = frequencies[m.dimension] / k_.weight(m, how_.where) % m.length;
        } else if (k_.dimensions[m.dimension].label == image_label) {
            coordinates[i] = image;
        }
    }
    return tile_.offset(coordinates, except);
}

untangler::pair untangler::locate(task const& j, index const& along_axis, std::size_t except) {
    point own = place_.point_of(j, how_.where);
    point opposite = own;
    index const column = column_of(k_, own);
    index position = column;
    point in_tile = own;
    for (std::size_t i = 0; i < own.size(); ++i) {
        u64 const extent = k_.dimensions[i].extent;
        if (u64 const weight = weight_of(k_, i, true); weight == 0) {
            opposite[i] = k_.dimensions[i].is_transformed() ? negated(own[i], extent) : own[i];
        } else {
            own[i] += along_axis;
            position += own[i] * weight;
            in_tile[i] = own[i] % extent;
            // A column other than 0 borrows from the digit above it.
            opposite[i] = (extent - own[i] - select(equals(column, 0), index(0), index(1)))
                              .assume_below(extent + 1)
                              .as_one_value() %
                          extent;
        }
    }
    pair found{position,
               {own, slot_of(j, in_tile, 0, except)},
               {opposite, slot_of(j, opposite, 1, except)},
               true,
               column,
               opposite};
    found.partner.at = moved(k_, opposite, how_.position, how_.length - position);
    if (k_.mirrors_columns()) {
        found.has_partner = (!is_own_negative(column, how_.columns)) | equals(position, 0);
    }
    return found;
}

complex untangler::weight_at(index const& position) {
    complex const w = k_.mirrors_columns()
                          ? split_root(b_, position, 2 * how_.length, k_.untangling_table)
                          : b_.lookup(b_.tables(), position + k_.untangling_table);
    return times_i(w * (how_.where == side::out ? -0.5 : 1));
}

complex_vector untangler::combined(complex const& weight, complex const& a,
                                   complex const& b) const {
    complex const even = (a + conj(b)) * (how_.where == side::out ? 0.5 : 1);
    complex const odd = (a - conj(b)) * weight;
    return {even + odd, conj(even - odd)};
}

complex untangler::read(task const& j, point const& at) {
    return bins_.prepare({at}, {bins_.fetch(at, j.valid)}).front();
}

void untangler::write(point const& at, complex const& value, condition const& when) {
    bins_.write({at}, {value}, {when});
}

/// Bin h / 2 is its own partner. It goes with bin 0, so that a row's tasks are a round number.
condition untangler::has_middle_bin(stage const& s, task const& j) const {
    return equals(j.bin, 0) & (s.radix == 2 && !k_.mirrors_columns() && how_.length % 2 == 0);
}

void untangler::to_bins(stage const& s, task const& j, pair const& p, complex_vector const& z) {
    complex_vector const x = combined(weight_at(p.position), z[0], z[1]);
    write(p.own.at, x[0]);
    write(p.partner.at, x[1], p.has_partner & (s.radix == 2));
    b_.branch(has_middle_bin(s, j), [&] {
        pair const middle = locate(j, how_.length / 2);
        write(middle.own.at, conj(tile_.load(middle.partner.slot)));
    });
}

void untangler::from_bins(stage const& s, task const& j, pair const& p, complex_vector const& x) {
    complex a = bins_.prepare({p.own.at}, {x[0]}).front();
    complex b = bins_.prepare({p.partner.at}, {x[1]}).front();
    // As in NumPy, only the Hermitian part of bins 0 and h counts.
    condition const is_edge = equals(p.position, 0);
    bool const has_one_axis =
        std::ranges::count(k_.dimensions, true, &dimension::is_transformed) < 2;
    if (has_one_axis) {
        a.im = select(is_edge, ir::real(), a.im);
        b.im = select(is_edge, ir::real(), b.im);
    }
    complex_vector const z = combined(weight_at(p.position), a, b);
    tile_.store(p.own.slot, z[0], condition(has_one_axis) | !is_edge);
    tile_.store(p.partner.slot, z[1], condition(k_.mirrors_columns()) | !is_edge);

    b_.branch(is_edge & !has_one_axis, [&] {
        pair const first = locate(j, 0);
        pair const last = locate(j, how_.length);
        complex const a_part = (a + conj(read(j, last.partner.at))) * 0.5;
        complex const b_part = (b + conj(read(j, last.own.at))) * 0.5;
        complex const difference = a_part - conj(b_part);
        tile_.store(first.own.slot, a_part + conj(b_part) + times_i(difference));
    });
    b_.branch(has_middle_bin(s, j), [&] {
        pair const middle = locate(j, how_.length / 2);
        tile_.store(middle.own.slot, conj(read(j, middle.partner.at)) * 2);
    });
}

void untangler::emit(stage const& s, std::vector<task> const& tasks) {
    bool const reads_bins = how_.where == side::in;
    std::vector<pair> pairs;
    std::vector<condition> wanted;
    std::vector<complex_vector> fetched;
    for (task const& j : tasks) {
        pair const& p = pairs.emplace_back(locate(j, j.bin));
        wanted.push_back(j.valid & is_own_column(k_, p.own.at, side::in));
        if (reads_bins) {
            fetched.push_back(
                {bins_.fetch(p.own.at, wanted.back()), bins_.fetch(p.partner.at, wanted.back())});
        } else {
            fetched.push_back(
                {tile_.load(p.own.slot, j.active), tile_.load(p.partner.slot, j.active)});
        }
    }
    for (std::size_t i = 0; i < tasks.size(); ++i) {
        b_.branch(reads_bins ? tasks[i].active : wanted[i], [&] {
            reads_bins ? from_bins(s, tasks[i], pairs[i], fetched[i])
                       : to_bins(s, tasks[i], pairs[i], fetched[i]);
        });
    }
}

} // namespace fftrig
