#pragma once

#include "core/roots.hpp"
#include "core/storage.hpp"

namespace fftrig::testing {

/// The elements of an array, with the first axis fastest.
using values = std::vector<wide_complex>;

/// The output in extended precision: by FFTW, one axis at a time, and a convolution by its sum.
values expected_output(problem const& p, values const& input, values const& filter);

/// The largest relative L2 error, as docs/verification.md gives it.
double error_bound(problem const& p);

} // namespace fftrig::testing
