#pragma once

#include "core/storage.hpp"

#include <string>
#include <vector>

namespace fftrig::verify {

/// A transform as a call of `numpy.fft` or SciPy on a row-major array.
struct numpy_spelling {
    std::string function;
    std::vector<std::size_t> shape; ///< Of the input.
    std::string dtype;              ///< Of the input.
    std::vector<std::size_t> axes;
    std::string text; ///< Such as `rfftn(float32[100, 256, 512], axes=(1, 2))`.
};

numpy_spelling to_numpy(problem const& p);

/// The tensor's axes in NumPy's order, slowest first, without M = 1 and K = 1.
std::vector<std::size_t> numpy_axes(problem const& p);
std::string numpy_dtype(element_type type);

/// A packed row-major array and the axes to transform, as typed.
struct numpy_request {
    std::string shape; ///< For a real transform, that of the real array.
    std::string dtype;
    std::string axes; ///< Empty for all.
    bool inverse = false;
    bool in_place = false;
};

/// Errors are `usage_error`s that name the flag.
any_transform from_numpy(numpy_request const& request);

} // namespace fftrig::verify
