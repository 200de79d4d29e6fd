#include "verify/check/oracle.hpp"

#include "harness/process/cores.hpp"
#include "verify/check/fftw_api.hpp"

#include <algorithm>
#include <mutex>
#include <stdexcept>

namespace fftrig::verify {
namespace {

constexpr std::ptrdiff_t points_per_thread = 1 << 17;

} // namespace

template <typename Real>
void oracle_transform(std::complex<Real>* signals, std::vector<std::size_t> const& lengths,
                      std::size_t count, int sign) {
    using api = fftw_api<Real>;
    std::vector<fftw_iodim64> axes;
    std::ptrdiff_t points = 1;
    for (std::size_t const length : lengths) {
        axes.insert(axes.begin(), {static_cast<std::ptrdiff_t>(length), points, points});
        points *= axes.front().n;
    }
    fftw_iodim64 const batch{static_cast<std::ptrdiff_t>(count), points, points};
    auto* const data = reinterpret_cast<typename api::complex*>(signals);

    static std::mutex planner; // FFTW's planner is not thread-safe.
    std::lock_guard const lock(planner);
    api::init_threads();
    api::use_threads(static_cast<int>(
        std::min<std::ptrdiff_t>(usable_cores(), 1 + points * batch.n / points_per_thread)));
    auto* const plan = api::c2c(static_cast<int>(axes.size()), axes.data(), 1, &batch, data, data,
                                sign, FFTW_ESTIMATE);
    if (plan == nullptr) {
        throw std::runtime_error("FFTW could not plan the reference transform");
    }
    api::execute(plan);
    api::destroy(plan);
}

template void oracle_transform(std::complex<double>*, std::vector<std::size_t> const&, std::size_t,
                               int);
template void oracle_transform(std::complex<long double>*, std::vector<std::size_t> const&,
                               std::size_t, int);

} // namespace fftrig::verify
