#pragma once

namespace fftrig {

/// The language of whole kernels.
enum class source_language { opencl_c, cuda };

} // namespace fftrig
