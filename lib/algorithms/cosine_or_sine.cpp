// A cosine or sine transform of n reals along one axis, as a Fourier transform between two views.
// Below, w(a) = exp(-pi i a / n), and v is x interleaved: x[0], x[2], ..., x[3], x[1].
//
// DCT-I    The real parts of the spectrum of x's even extension, of length 2 (n - 1).
// DST-I    The negated imaginary parts of that of its odd extension, of length 2 (n + 1).
// DCT-II   Makhoul's method: X[k] - i X[n - k] = 2 w(k / 2) V[k], for v's real transform V.
// DCT-III  The transpose of that.
// DCT-IV   For even n, with Z the transform of z[j] = w(j + 1 / 4) (x[2 j] + i x[n - 1 - 2 j]),
//          X[2 k] - i X[n - 1 - 2 k] = 2 w(k) Z[k]. For odd n, with Z that of z[j] = +-w(j) v[j],
//          negative for the odd-numbered reals, X[k] = 2 Re(w((2 k + 1) / 4) Z[k]).
//
// The other sine transforms are those with one side reversed and the other's signs alternating.

#include "algorithms/algorithm.hpp"

#include <numbers>

namespace fftrig {

namespace {

using operation::symmetry;
using order = symmetry::order;

struct series_side {
    symmetry reals = {};
    std::optional<operation::phase> phase = std::nullopt;
};

struct recipe {
    u64 length;
    bool is_real;
    series_side time;
    series_side frequency;
    bool is_transposed = false;
};

/// gain w((step t + start) / 4), or its conjugate.
operation::phase quarter_turns(u64 n, u64 count, int sign, u64 step, u64 start, u64 gain) {
    return {{}, count, 8 * n, sign, step, start, gain};
}

recipe cosine_1(u64 n, double weight) {
    return {2 * (n - 1),
            true,
            {{.sequence = order::even_extension, .first_weight = weight, .last_weight = weight}},
            {{.first_weight = 1 / weight, .last_weight = 1 / weight}}};
}

recipe sine_1(u64 n) {
    return {2 * (n + 1),
            true,
            {{.sequence = order::odd_extension}},
            {{.re = {}, .im = {-1, 1, true, 1, n + 1}}}};
}

recipe type_2_or_3(u64 n, bool is_3, bool is_sine, double weight) {
    // Both parts of bin n / 2 are one real, which is read twice but written once.
    symmetry::part const falling{static_cast<std::int64_t>(n), -1, true, 1,
                                 is_3 || n % 2 == 1 ? ~u64{0} : n / 2};
    return {n,
            true,
            {{.sequence = order::interleaved, .alternates = is_sine}},
            {{.im = falling, .is_reversed = is_sine, .first_weight = is_3 ? weight : 1 / weight},
             quarter_turns(n, n / 2 + 1, is_3 ? 1 : -1, 2, 0, is_3 ? 1 : 2)},
            is_3};
}

recipe type_4(u64 n, bool is_sine) {
    if (n % 2 == 1) {
        return {n,
                false,
                {{.sequence = order::interleaved, .alternates = true, .is_reversed = is_sine},
                 quarter_turns(n, n, -1, 4, 0, 1)},
                {{.alternates = is_sine}, quarter_turns(n, n, -1, 2, 1, 2)}};
    }
    auto const last = static_cast<std::int64_t>(n - 1);
    return {n / 2,
            false,
            {{.re = {0, 2}, .im = {last, -2}, .is_reversed = is_sine},
             quarter_turns(n, n / 2, -1, 4, 1, 1)},
            {{.re = {0, 2}, .im = {last, -2, true}, .alternates = is_sine},
             quarter_turns(n, n / 2, -1, 4, 0, 2)}};
}

recipe recipe_for(dimension const& d, bool weighs_ends) {
    using enum transform_kind;
    double const weight = weighs_ends ? std::numbers::sqrt2 : 1;
    bool const is_sine = d.kind >= dst1;
    if (d.kind == dct1 || d.kind == dst1) {
        return is_sine ? sine_1(d.extent) : cosine_1(d.extent, weight);
    }
    return d.kind == dct4 || d.kind == dst4
               ? type_4(d.extent, is_sine)
               : type_2_or_3(d.extent, d.kind == dct3 || d.kind == dst3, is_sine, weight);
}

view series_view(view v, dimension const& d, series_side how, bool is_real) {
    operation::pad const* const pad = pad_along(v, d.label);
    how.reals.position = {d.label, 1};
    how.reals.stride = v.address[d.label];
    how.reals.length = d.extent;
    how.reals.extent = pad != nullptr ? pad->length : d.extent;
    v = with(without_pad(v, d.label), how.reals);
    v.address.set(d.label, 0);
    v.element.is_real = is_real;
    if (how.phase) {
        how.phase->position = {d.label, 1};
        v = with(v, *how.phase);
    }
    return v;
}

/// The two parts of complex data are a batch.
subproblem on_reals(subproblem p) {
    if (p.in.element.is_real) {
        return p;
    }
    for (view* const v : {&p.in, &p.out}) {
        v->element.is_real = true;
        v->at = {v->at.where, 2 * v->at.offset, 2 * v->at.m_stride, 2 * v->at.k_stride};
        for (dimension const& d : p.dimensions) {
            v->address.set(d.label, 2 * v->address[d.label]);
        }
        v->address.set(part_label, 1);
    }
    p.dimensions.insert(p.dimensions.begin(), {2, role::batch, part_label});
    return p;
}

} // namespace

solution cosine_or_sine(subproblem const& p, target const& on, solver* fourier) {
    subproblem core = on_reals(p);
    dimension& axis = core.dimensions[core.transformed().front()];
    recipe const how = recipe_for(axis, p.weighs_ends);
    bool const runs_back = how.is_transposed;
    core.in =
        series_view(core.in, axis, runs_back ? how.frequency : how.time, how.is_real && !runs_back);
    core.out = series_view(core.out, axis, runs_back ? how.time : how.frequency, runs_back);
    axis = {how.length,
            how.is_real      ? role::halved
            : how.length > 1 ? role::transform
                             : role::batch,
            axis.label};
    core.sign = runs_back ? 1 : -1;
    core.in_is_writable = core.out_is_writable = false;
    return solve_as_it_runs(core, on, fourier);
}

} // namespace fftrig
