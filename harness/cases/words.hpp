#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fftrig::verify {

/// ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);

/// The non-empty pieces between any of the separators.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Decimal digits and nothing else.
std::optional<std::uint64_t> parse_count(std::string_view text);

/// The user's text for a message: in quotes, cut short, and without control characters.
std::string in_quotes(std::string_view text);

} // namespace fftrig::verify
