#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fftrig::cuda {

struct binary {
    std::vector<char> image;
    std::string log;
};

/// Compiles for an architecture, such as 90, with NVRTC, which is loaded on first use. Needs no
/// GPU. Throws `cuda::error` with the compiler's log.
binary compile(std::string const& source, std::uint64_t architecture,
               std::vector<std::string> options = {});

} // namespace fftrig::cuda
