#pragma once

#include "algorithms/algorithm.hpp"

// A cyclic convolution along one long axis: the inverse transform of the product of two spectra.
// It does not care in which order a spectrum lies, so every pass works in place. The passes go down
// the digits and up again, and the last digit's transforms, multiplies and transforms back.
namespace fftrig {

/// Convolves along the one transformed axis, which may be real if the filter is the user's.
solution convolution(subproblem const& p, filter const& spectrum, target const& on);

/// The passes that turn a response into its filter, in place.
std::vector<pass> filter_setup(filter const& f, precision fp, target const& on);

} // namespace fftrig
