// Untangling in registers. A butterfly next to the bins has the elements c + span i of its
// dimension. Their partners are the elements of one other butterfly, in the opposite order.

#include "codegen/butterfly.hpp"
#include "codegen/untangle.hpp"

namespace fftrig {

using ir::complex;
using ir::complex_vector;
using ir::condition;
using ir::index;

untangler::butterflies untangler::fetch_paired(stage const& s, task const& j) {
    butterflies both;
    task element = j;
    for (u64 i = 0; i < s.radix; ++i) {
        element.coordinates[s.along] = i;
        both.pairs.push_back(locate(element, j.bin, s.along));
    }
    pair const& first = both.pairs.front();
    factor const& m = k_.factors[s.along];
    bool const runs_along_bins = how_.position[k_.dimensions[m.dimension].label] != 0;
    both.wanted = j.valid & is_own_column(k_, first.own.at, side::in);
    both.is_self_paired =
        k_.mirrors_columns()
            ? is_own_negative(first.column, how_.columns)
            : is_own_negative(j.bin, how_.length / (runs_along_bins ? s.radix : 1));
    for (u64 i = 0; i < s.radix; ++i) {
        if (how_.where == side::in) {
            both.own.push_back(bins_.fetch(both.pairs[i].own.at, both.wanted));
            both.partner.push_back(bins_.fetch(both.pairs[i].partner.at, both.wanted));
        } else {
            both.own.push_back(tile_.load(first.own.slot + i * m.strides[0], j.active));
            both.partner.push_back(tile_.load(first.partner.slot + i * m.strides[0], j.active));
        }
    }
    return both;
}

complex_vector untangler::paired_weights(stage const& s, butterflies const& both) {
    complex_vector weights(s.radix, weight_at(both.pairs.front().position));
    if (how_.position[k_.dimensions[k_.factors[s.along].dimension].label] != 0) {
        for (u64 i = 1; i < s.radix; ++i) {
            weights[i] = rotated(weights[0], i, 2 * s.radix, k_.sign);
        }
    }
    return weights;
}

void untangler::paired_to_bins(stage const& s, butterflies const& both) {
    complex_vector const own = butterfly(both.own, k_.sign);
    complex_vector const partner = butterfly(both.partner, k_.sign);
    complex_vector const weights = paired_weights(s, both);
    // Element 0 is its own negative, which moves all partners of that butterfly on by one.
    condition const wraps = equals(both.pairs.front().opposite[k_.factors[s.along].dimension], 0);
    for (u64 i = 0; i < s.radix; ++i) {
        pair const& p = both.pairs[i];
        complex_vector const x =
            combined(weights[i], own[i],
                     select(wraps, partner[(s.radix - i) % s.radix], partner[s.radix - 1 - i]));
        write(p.own.at, x[0]);
        write(p.partner.at, x[1], (!both.is_self_paired) | equals(p.position, 0));
    }
}

void untangler::paired_from_bins(stage const& s, butterflies const& both,
                                 twiddler const& twiddled) {
    complex_vector const weights = paired_weights(s, both);
    complex_vector own(s.radix);
    complex_vector partner(s.radix);
    for (u64 i = 0; i < s.radix; ++i) {
        pair const& p = both.pairs[i];
        complex a = bins_.prepare({p.own.at}, {both.own[i]}).front();
        complex b = bins_.prepare({p.partner.at}, {both.partner[i]}).front();
        a.im = select(equals(p.position, 0), ir::real(), a.im);
        b.im = select(equals(p.position, 0), ir::real(), b.im);
        complex_vector const z = combined(weights[i], a, b);
        own[i] = z[0];
        partner[(s.radix - i) % s.radix] = z[1];
    }
    // In that order the partners are the butterfly that starts at -c, with conjugate twiddles. In a
    // column other than 0 they start at -c - 1.
    pair const& first = both.pairs.front();
    factor const& m = k_.factors[s.along];
    index const& c = first.own.at[m.dimension];
    own = twiddled(butterfly(own, k_.sign), c, k_.sign);
    partner = twiddled(butterfly(partner, k_.sign), c + minimum(first.column, 1), -k_.sign);
    for (u64 i = 0; i < s.radix; ++i) {
        tile_.store(first.own.slot + i * m.strides[0], own[i]);
        tile_.store(first.partner.slot + i * m.strides[0], partner[i],
                    condition(k_.mirrors_columns()) | !both.is_self_paired);
    }
}

void untangler::emit_paired(stage const& s, std::vector<task> const& tasks,
                            twiddler const& twiddled) {
    std::vector<butterflies> fetched;
    fetched.reserve(tasks.size());
    for (task const& j : tasks) {
        fetched.push_back(fetch_paired(s, j));
    }
    for (std::size_t i = 0; i < tasks.size(); ++i) {
        if (how_.where == side::in) {
            b_.branch(tasks[i].active, [&] { paired_from_bins(s, fetched[i], twiddled); });
        } else {
            b_.branch(fetched[i].wanted, [&] { paired_to_bins(s, fetched[i]); });
        }
    }
}

} // namespace fftrig
