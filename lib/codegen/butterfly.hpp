#pragma once

#include "codegen/number.hpp"

namespace fftrig {

/// The discrete Fourier transform of a few values, as straight-line code.
ir::complex_vector butterfly(ir::complex_vector const& x, int sign);

} // namespace fftrig
