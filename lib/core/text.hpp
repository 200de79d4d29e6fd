#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

// Streams follow the global locale, which may group digits or use a decimal comma. Kernel source
// and descriptors must not, so all their numbers go through here.
namespace fftrig {

template <typename T>
void append_text(std::string& text, T const& part) {
    if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, char>) {
        std::array<char, 32> digits{};
        text.append(digits.data(),
                    std::to_chars(digits.data(), digits.data() + digits.size(), part).ptr);
    } else {
        text += part;
    }
}

template <typename... Parts>
std::string concat(Parts const&... parts) {
    std::string text;
    (append_text(text, parts), ...);
    return text;
}

template <typename Range>
std::string join(Range const& parts, std::string_view separator) {
    std::string text;
    std::string_view before;
    for (auto const& part : parts) {
        text += before;
        append_text(text, part);
        before = separator;
    }
    return text;
}

/// All 16 digits.
inline std::string hexadecimal(std::uint64_t number) {
    std::array<char, 17> digits{};
    std::snprintf(digits.data(), digits.size(), "%016" PRIx64, number);
    return digits.data();
}

/// ASCII letters only, whatever the locale.
inline std::string lower_case(std::string_view any_case) {
    std::string text(any_case);
    for (char& c : text) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return text;
}

/// Empty unless all of the text is one number in the type's range.
template <typename Number>
std::optional<Number> number_in(std::string_view text) {
    Number value{};
    auto const [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value)
                                                                    : std::nullopt;
}

/// The user's text for a message: in quotes, cut short, and without control characters.
inline std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 80;
    std::string shown(text.substr(0, longest));
    std::replace_if(
        shown.begin(), shown.end(), [](unsigned char c) { return c < ' '; }, '?');
    return concat('\'', shown, text.size() > longest ? "...'" : "'");
}

inline bool is_identifier(std::string_view name) {
    auto const is_digit = [](char c) { return c >= '0' && c <= '9'; };
    return !name.empty() && !is_digit(name[0]) &&
           std::all_of(name.begin(), name.end(), [&](char c) {
               return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
           });
}

} // namespace fftrig
