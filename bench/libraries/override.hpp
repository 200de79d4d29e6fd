#pragma once

#include "bench/libraries/library.hpp"

namespace fftrig::bench {

/// Enters the file's kernels as the library `override`, in this process and in the workers that it
/// starts afterwards.
void offer_overrides(std::string const& path);

/// Adds `override` to the libraries if it was offered.
std::vector<library> with_overrides(std::vector<library> libraries);

} // namespace fftrig::bench
