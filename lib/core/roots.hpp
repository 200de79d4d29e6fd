#pragma once

#include <complex>
#include <cstdint>
#include <vector>

namespace fftrig {

using wide_complex = std::complex<long double>;

/// exp(2 pi i k / n). The angle is reduced to an octant in integers, so symmetries hold exactly.
wide_complex unit_root(std::uint64_t k, std::uint64_t n);

/// Written out, as the standard operator takes a slow path to handle infinities.
inline wide_complex times(wide_complex const& a, wide_complex const& b) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// Many powers of one root, each for the price of a product in extended precision.
class root_powers {
  public:
    root_powers(std::uint64_t order, int sign);

    /// exp(sign 2 pi i k / order), for k below the order.
    wide_complex operator()(std::uint64_t k) const {
        return times(coarse_[k >> shift_], fine_[k & (fine_.size() - 1)]);
    }

  private:
    unsigned shift_;
    std::vector<wide_complex> fine_;
    std::vector<wide_complex> coarse_;
};

} // namespace fftrig
