#pragma once

#include "core/text.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fftrig::verify {

/// The non-empty pieces between any of the separators.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Decimal digits and nothing else.
inline std::optional<std::uint64_t> parse_count(std::string_view text) {
    return number_in<std::uint64_t>(text);
}

} // namespace fftrig::verify
