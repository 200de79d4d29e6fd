#pragma once

#include "core/problem.hpp"

#include <complex>
#include <cstddef>
#include <vector>

// Transforms by FFTW, in `double` or `long double`. Threads may call them at once.
namespace fftrig::verify {

/// Signals one after the other, each packed with its first axis fastest.
template <typename Real>
struct signals {
    std::vector<std::size_t> shape; ///< Of one.
    std::vector<std::complex<Real>> values;
};

/// The problem's transform of each signal, whatever its batches and strides. A convolution gives
/// all signals for the first of the filters, then all for the second, and so on.
template <typename Real>
signals<Real> oracle_transform(problem const& p, signals<Real> x,
                               signals<Real> const& filters = {});

} // namespace fftrig::verify
