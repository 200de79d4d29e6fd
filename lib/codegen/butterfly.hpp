#pragma once

#include "codegen/number.hpp"

#include <complex>
#include <cstdint>

namespace fftrig {

/// exp(sign 2 pi i k / n).
std::complex<double> root(std::uint64_t k, std::uint64_t n, int sign);

/// The product with a constant.
ir::complex rotated(ir::complex const& x, std::complex<double> w);

/// The discrete Fourier transform of a few values, as straight-line code.
ir::complex_vector butterfly(ir::complex_vector const& x, int sign);

/// The product with exp(sign 2 pi i k / n).
ir::complex rotated(ir::complex const& x, std::uint64_t k, std::uint64_t n, int sign);

} // namespace fftrig
