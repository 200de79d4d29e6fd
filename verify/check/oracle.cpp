#include "verify/check/oracle.hpp"

#include "core/storage.hpp"
#include "runtime/cores.hpp"
#include "verify/check/fftw_api.hpp"

#include <algorithm>
#include <mutex>
#include <stdexcept>

namespace fftrig::verify {
namespace {

constexpr std::size_t points_per_thread = 1 << 17;

std::mutex planner; // FFTW's planner is not thread-safe.

/// Real transforms are complex ones by their definition, and so share no trick with the code under
/// test.
template <typename Real>
class oracle {
    using api = fftw_api<Real>;

  public:
    oracle(problem const& p, signals<Real> x) : p_(p), x_(std::move(x)) {
        std::ranges::remove_copy_if(p.axes, std::back_inserter(axes_), &axis::is_batch);
    }

    signals<Real> run(signals<Real> const& filters) {
        bool const begins_with_bins = p_.changes_type() && p_.out.element.is_real;
        resize([&](axis const& a) { return whole_extent(p_, a, side::in); });
        begins_with_bins ? from_bins(p_.sign) : transform_fourier_axes(p_.sign);
        if (p_.has_filter()) {
            resize([](axis const& a) {
                return a.role == axis_role::halved ? a.length / 2 + 1 : a.length;
            });
            multiply(filters);
            from_bins(1);
        }
        for (std::size_t d = 0; d < axes_.size(); ++d) {
            transform_series(d);
        }
        resize([&](axis const& a) {
            return a.out_extent != 0 ? a.out_extent : whole_extent(p_, a, side::out);
        });
        for (std::complex<Real>& value : x_.values) {
            value = (p_.out.element.is_real ? value.real() : value) * static_cast<Real>(p_.factor);
        }
        return std::move(x_);
    }

  private:
    /// Cuts each axis short, or pads it with zeros.
    void resize(auto extent_of) {
        for (std::size_t d = 0; d < axes_.size(); ++d) {
            std::size_t const inner = product_before(x_.shape, d);
            std::size_t const from = inner * x_.shape[d];
            x_.shape[d] = extent_of(axes_[d]);
            if (std::size_t const to = inner * x_.shape[d]; to != from) {
                std::vector<std::complex<Real>> y(x_.values.size() / from * to);
                for (std::size_t row = 0; row < x_.values.size() / from; ++row) {
                    std::copy_n(&x_.values[row * from], std::min(from, to), &y[row * to]);
                }
                x_.values = std::move(y);
            }
        }
    }

    /// Multiplies the elements from `first` to below `end` along an axis.
    void weigh(std::size_t d, std::size_t first, std::size_t end, Real weight) {
        std::size_t const inner = product_before(x_.shape, d);
        for (std::size_t row = 0; row < x_.values.size(); row += inner * x_.shape[d]) {
            for (std::size_t i = first * inner; i < end * inner; ++i) {
                x_.values[row + i] *= weight;
            }
        }
    }

    /// A bin of a halved axis also stands for its conjugate, unless it is its own mirror image.
    void from_bins(int sign) {
        resize([](axis const& a) { return a.length; });
        for (std::size_t d = 0; d < axes_.size(); ++d) {
            if (axes_[d].role == axis_role::halved) {
                weigh(d, 1, ceil_div(axes_[d].length, 2), 2);
            }
        }
        transform_fourier_axes(sign);
    }

    void multiply(signals<Real> const& filters) {
        std::size_t const bins = product(x_.shape);
        std::vector<std::complex<Real>> y;
        for (std::size_t first = 0; first < filters.values.size(); first += bins) {
            for (std::size_t i = 0; i < x_.values.size(); ++i) {
                std::complex<Real> const f = filters.values[first + i % bins];
                y.push_back(x_.values[i] * (p_.filtering == filtering::correlate ? conj(f) : f));
            }
        }
        x_.values = std::move(y);
    }

    /// Plans and runs FFTW over the chosen axes, with strides in units of which a value has
    /// `parts`.
    void run_fftw(auto is_chosen, std::ptrdiff_t parts, auto make_plan) {
        std::vector<fftw_iodim64> chosen;
        std::vector<fftw_iodim64> others = {{parts, 1, 1}};
        std::ptrdiff_t stride = parts;
        for (std::size_t d = 0; d < axes_.size();
             stride *= static_cast<std::ptrdiff_t>(x_.shape[d++])) {
            auto& list = is_chosen(d) ? chosen : others;
            list.insert(list.begin(), {static_cast<std::ptrdiff_t>(x_.shape[d]), stride, stride});
        }
        others.insert(others.begin(), {std::ssize(x_.values) * parts / stride, stride, stride});

        std::lock_guard const lock(planner);
        api::init_threads();
        api::use_threads(static_cast<int>(
            std::min<std::size_t>(usable_cores(), 1 + x_.values.size() / points_per_thread)));
        auto* const plan = make_plan(static_cast<int>(chosen.size()), chosen.data(),
                                     static_cast<int>(others.size()), others.data());
        if (plan == nullptr) {
            throw std::runtime_error("FFTW could not plan the reference transform");
        }
        api::execute(plan);
        api::destroy(plan);
    }

    void transform_fourier_axes(int sign) {
        auto* const data = reinterpret_cast<typename api::complex*>(x_.values.data());
        run_fftw([&](std::size_t d) { return axes_[d].is_fourier(); }, 1,
                 [&](auto... axes) { return api::c2c(axes..., data, data, sign, FFTW_ESTIMATE); });
    }

    void transform_series(std::size_t d) {
        using enum transform_kind;
        constexpr std::array kinds = {FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11,
                                      FFTW_RODFT00, FFTW_RODFT10, FFTW_RODFT01, FFTW_RODFT11};
        transform_kind const kind = axes_[d].kind;
        if (kind == fourier) {
            return;
        }
        std::size_t const n = axes_[d].length;
        Real const root = std::sqrt(Real{p_.weighs_ends ? 2.0 : 1.0});
        weigh(d, 0, kind == dct1 || kind == dct3 ? 1 : 0, root);
        weigh(d, n - 1, kind == dct1 || kind == dst3 ? n : 0, root);
        auto* const data = reinterpret_cast<Real*>(x_.values.data());
        run_fftw([d](std::size_t other) { return other == d; }, 2,
                 [&](auto... axes) {
                     return api::r2r(axes..., data, data,
                                     &kinds.at(static_cast<std::size_t>(kind) - 1), FFTW_ESTIMATE);
                 });
        weigh(d, 0, kind == dct1 || kind == dct2 ? 1 : 0, 1 / root);
        weigh(d, n - 1, kind == dct1 || kind == dst2 ? n : 0, 1 / root);
    }

    problem const& p_;
    std::vector<axis> axes_;
    signals<Real> x_;
};

} // namespace

template <typename Real>
signals<Real> oracle_transform(problem const& p, signals<Real> x, signals<Real> const& filters) {
    return oracle<Real>(p, std::move(x)).run(filters);
}

template signals<double> oracle_transform(problem const&, signals<double>, signals<double> const&);
template signals<long double> oracle_transform(problem const&, signals<long double>,
                                               signals<long double> const&);

} // namespace fftrig::verify
