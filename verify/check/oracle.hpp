#pragma once

#include <complex>
#include <cstddef>
#include <vector>

namespace fftrig::verify {

/// Complex transforms by FFTW, in place and unnormalised, of `count` packed signals whose lengths
/// are given fastest first. `Real` is `double` or `long double`. Threads may call it at once.
template <typename Real>
void oracle_transform(std::complex<Real>* signals, std::vector<std::size_t> const& lengths,
                      std::size_t count, int sign);

} // namespace fftrig::verify
