#pragma once

#include "runtime/shared_library.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace fftrig::cuda {

struct binary {
    std::vector<char> image;
    std::string log;
};

/// Such as `nvrtc`. Throws `cuda::error` if it is missing.
shared_library toolkit_library(std::string const& name);

/// Compiles for an architecture, such as 90, with NVRTC, which is loaded on first use. Needs no
/// GPU. Throws `cuda::error` with the compiler's log.
binary compile(std::string const& source, std::uint64_t architecture,
               std::vector<std::string> options = {});

} // namespace fftrig::cuda
