#pragma once

#include "codegen/ir.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace fftrig {

/// Nothing newer than Ampere's instructions is used, so every later GPU takes the same text.
inline constexpr std::uint64_t oldest_ptx_architecture = 80;

/// The functions have neither callbacks nor vector lanes.
std::string print_ptx(std::vector<ir::function> const& functions);

inline bool is_ptx(std::string_view source) {
    return source.starts_with(".version ");
}

} // namespace fftrig
