#include "tests/definitions.hpp"

#include <fftw3.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace fftrig::testing {

namespace {

struct array {
    std::vector<u64> shape;
    values elements;

    /// Replaces each row along the axis by `change(row)`, cut or padded to the extent.
    void map_rows(std::size_t axis, u64 extent, auto change) {
        u64 const inner = product_before(shape, axis);
        u64 const outer = product_after(shape, axis);
        values changed(inner * extent * outer);
        for (u64 r = 0; r < inner * outer; ++r) {
            values row(shape[axis]);
            for (u64 i = 0; i < row.size(); ++i) {
                row[i] = elements[r % inner + inner * (i + shape[axis] * (r / inner))];
            }
            change(row);
            for (u64 i = 0; i < std::min(extent, row.size()); ++i) {
                changed[r % inner + inner * (i + extent * (r / inner))] = row[i];
            }
        }
        shape[axis] = extent;
        elements = changed;
    }

    void resize(std::size_t axis, u64 extent) {
        map_rows(axis, extent, [](values&) {});
    }
};

array array_of(storage const& stored, values const& elements) {
    array a{{}, elements};
    std::ranges::transform(stored.axes, std::back_inserter(a.shape), &stored_axis::extent);
    return a;
}

void transform_rows(array& x, std::size_t number, axis const& a, int sign, bool weighs_ends) {
    constexpr std::array kinds = {FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11,
                                  FFTW_RODFT00, FFTW_RODFT10, FFTW_RODFT01, FFTW_RODFT11};
    values work(a.length);
    auto* const numbers = reinterpret_cast<fftwl_complex*>(work.data());
    auto const n = static_cast<int>(a.length);
    fftwl_plan plan =
        a.is_fourier()
            ? fftwl_plan_dft_1d(n, numbers, numbers, sign, FFTW_ESTIMATE)
            : fftwl_plan_many_r2r(1, &n, 2, *numbers, nullptr, 2, 1, *numbers, nullptr, 2, 1,
                                  &kinds.at(static_cast<std::size_t>(a.kind) - 1), FFTW_ESTIMATE);
    using enum transform_kind;
    auto const weigh = [&](wide_complex& value, bool holds, long double power) {
        value *= holds && weighs_ends ? std::pow(2.0L, power) : 1;
    };
    x.map_rows(number, a.length, [&](values& row) {
        std::ranges::copy(row, work.begin());
        weigh(work.front(), a.kind == dct1 || a.kind == dct3, 0.5);
        weigh(work.back(), a.kind == dct1 || a.kind == dst3, 0.5);
        fftwl_execute(plan);
        weigh(work.front(), a.kind == dct1 || a.kind == dct2, -0.5);
        weigh(work.back(), a.kind == dct1 || a.kind == dst2, -0.5);
        row = work;
    });
    fftwl_destroy_plan(plan);
}

void transform(array& x, problem const& p, bool of_fourier_axes, int sign) {
    for (std::size_t i = 0; i < p.axes.size(); ++i) {
        if (!p.axes[i].is_batch() && p.axes[i].is_fourier() == of_fourier_axes) {
            transform_rows(x, i, p.axes[i], sign, p.weighs_ends);
        }
    }
}

/// In half a spectrum, a bin also stands for its conjugate, and only the result's real part counts.
void transform_spectrum(array& x, problem const& p, int sign) {
    for (std::size_t i = 0; i < p.axes.size(); ++i) {
        if (u64 const n = p.axes[i].length; p.axes[i].role == axis_role::halved) {
            x.map_rows(i, n, [n](values& row) {
                for (u64 bin = 1; 2 * bin < n; ++bin) {
                    row[bin] *= 2;
                }
            });
        }
    }
    transform(x, p, true, sign);
    for (wide_complex& value : x.elements) {
        value = p.is_real() ? value.real() : value;
    }
}

/// y[i] is the sum over j of x[j] h[i - j], or of x[j] conj(h[j - i]).
values convolved(array const& x, array const& h, problem const& p) {
    bool const correlates = p.filtering == filtering::correlate;
    values y(x.elements.size());
    std::vector<std::array<u64, 2>> terms;
    for (u64 place = 0; place < y.size(); ++place) {
        terms = {{0, 0}};
        for (std::size_t d = 0; d < p.axes.size(); ++d) {
            u64 const n = x.shape[d];
            u64 const i = place / product_before(x.shape, d) % n;
            std::array const steps = {product_before(x.shape, d), product_before(h.shape, d)};
            bool const is_batch = p.axes[d].is_batch();
            for (auto const [in_x, in_h] : std::exchange(terms, {})) {
                for (u64 j = is_batch ? i : 0; j < (is_batch ? i + 1 : n); ++j) {
                    u64 const tap =
                        is_batch ? i % h.shape[d] : (correlates ? n + j - i : n + i - j) % n;
                    terms.push_back({in_x + j * steps[0], in_h + tap * steps[1]});
                }
            }
        }
        for (auto const [in_x, in_h] : terms) {
            y[place] +=
                times(x.elements[in_x], correlates ? conj(h.elements[in_h]) : h.elements[in_h]);
        }
    }
    return y;
}

} // namespace

values expected_output(problem const& p, values const& input, values const& filter) {
    array x = array_of(storage_of(p, side::in), input);
    for (std::size_t i = 0; i < p.axes.size(); ++i) {
        x.resize(i, whole_extent(p, p.axes[i], side::in));
    }
    if (p.has_filter()) {
        array response = array_of(filter_storage(p), filter);
        transform_spectrum(response, p, 1);
        x.elements = convolved(x, response, p);
    } else if (p.changes_type() && p.out.element.is_real) {
        transform_spectrum(x, p, p.sign);
    } else {
        transform(x, p, true, p.sign);
    }
    transform(x, p, false, 0);
    for (std::size_t i = 0; i < p.axes.size(); ++i) {
        x.resize(i, storage_of(p, side::out).axes[i].extent);
    }
    for (wide_complex& value : x.elements) {
        value *= p.factor;
    }
    return x.elements;
}

double error_bound(problem const& p) {
    bool const is_smooth = std::ranges::all_of(p.axes, [](axis const& a) {
        return a.is_batch() || a.period() == 1 || prime_factors(a.period()).back() <= 13;
    });
    double const transforms = p.has_filter() ? 2 : 1;
    scalar const stored = p.out.element.part;
    return (is_smooth ? 2 : 4) * transforms * (p.compute == precision::f32 ? 0x1p-24 : 0x1p-53) *
               std::sqrt(std::max(1.0, std::log2(p.period()))) +
           (stored == scalar::f16    ? 0x1p-11
            : stored == scalar::bf16 ? 0x1p-8
                                     : 0);
}

} // namespace fftrig::testing
