#pragma once

#include "codegen/ir.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fftrig {

inline constexpr std::uint64_t oldest_ptx_architecture = 80;

/// From Hopper on, a kernel is launched while the one before still drains, and begins by waiting
/// for its results. Letting the next one in any earlier spreads its groups unevenly.
inline constexpr std::uint64_t oldest_overlapping_architecture = 90;
inline constexpr char const* wait_for_earlier_kernel = "griddepcontrol.wait";

/// What the code may use. Each level has all of those before it.
enum class ptx_level {
    plain,
    overlapping,
    parted ///< From CUDA 13 on, a kernel's parts are functions, which are assembled side by side.
};

/// The functions have neither callbacks nor vector lanes.
std::string print_ptx(std::vector<ir::function> const& functions, ptx_level level);

/// If the kernel has parts, the most registers that they may use. They do not inherit its limit.
std::optional<std::uint64_t> registers_of_parts(std::string const& ptx);

inline bool is_ptx(std::string_view source) {
    return source.starts_with(".version ");
}

} // namespace fftrig
