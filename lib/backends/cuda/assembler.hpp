#pragma once

#include "backends/cuda/compiler.hpp"

#include <cuda.h>

namespace fftrig::cuda {

// PTX to a cubin. Failures throw `cuda::error` with the assembler's log.

/// For an architecture, such as 90, with nvJitLink, which is loaded on first use. Needs no GPU.
binary assemble(std::string const& ptx, std::uint64_t architecture,
                std::vector<std::string> options = {});

/// For a context's device, with the driver's own assembler. Needs no toolkit.
binary assemble(std::string const& ptx, CUcontext context);

} // namespace fftrig::cuda
