#pragma once

#include "codegen/ir.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace fftrig {

inline constexpr std::uint64_t oldest_ptx_architecture = 80;

/// From Hopper on, a kernel is launched while the one before still drains, and begins by waiting
/// for its results. Letting the next one in any earlier spreads its groups unevenly.
inline constexpr std::uint64_t oldest_overlapping_architecture = 90;
inline constexpr char const* wait_for_earlier_kernel = "griddepcontrol.wait";

/// The functions have neither callbacks nor vector lanes.
std::string print_ptx(std::vector<ir::function> const& functions, bool overlaps);

inline bool is_ptx(std::string_view source) {
    return source.starts_with(".version ");
}

} // namespace fftrig
