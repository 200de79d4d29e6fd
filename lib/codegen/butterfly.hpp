#pragma once

#include "codegen/number.hpp"

namespace fftrig {

/// The discrete Fourier transform of a few values, as straight-line code.
ir::complex_vector butterfly(ir::complex_vector const& x, int sign);

/// The product with gain exp(sign 2 pi i k / n).
ir::complex rotated(ir::complex const& x, std::uint64_t k, std::uint64_t n, int sign,
                    double gain = 1);

} // namespace fftrig
