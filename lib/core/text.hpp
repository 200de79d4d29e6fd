#pragma once

#include <array>
#include <charconv>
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

} // namespace fftrig
