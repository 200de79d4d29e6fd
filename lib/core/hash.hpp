#pragma once

#include <cstdint>
#include <string_view>

namespace fftrig {

/// FNV-1a. Unlike `std::hash`, it is the same in every process and with every compiler.
constexpr std::uint64_t stable_hash(std::string_view text) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (char const c : text) {
        hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
    }
    return hash;
}

} // namespace fftrig
