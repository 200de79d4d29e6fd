#pragma once

#include "core/text.hpp"

#include <stdexcept>

namespace fftrig {

/// Reads a short text from left to right, and points at the place of a fault.
class scanner {
  public:
    explicit scanner(std::string_view text) : text_(text) {}

    /// `example` is what would have worked.
    [[noreturn]] void fail(std::string_view expected, std::string_view example) const {
        std::string const place =
            at_ == text_.size() ? concat("ends where ", expected, " should follow")
                                : concat("has '", printable(text_.substr(at_, 1)), "' at column ",
                                         at_ + 1, " where ", expected, " should follow");
        throw std::runtime_error(
            concat('\'', printable(text_), "' ", place, "; write e.g. ", example));
    }

    /// Letters match in either case.
    bool accept(std::string_view word) {
        if (text_.size() - at_ < word.size()) {
            return false;
        }
        for (std::size_t i = 0; i < word.size(); ++i) {
            char const c = text_[at_ + i];
            if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != word[i]) {
                return false;
            }
        }
        at_ += word.size();
        return true;
    }

    std::size_t number(std::string_view what, std::string_view example) {
        std::size_t value = 0;
        auto const [end, error] =
            std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
        if (error == std::errc::result_out_of_range) {
            fail(concat(what, " below 2^64"), example);
        }
        if (error != std::errc{}) {
            fail(what, example);
        }
        at_ = static_cast<std::size_t>(end - text_.data());
        return value;
    }

    void skip_spaces() {
        while (accept(" ") || accept("\t")) {
        }
    }

    [[nodiscard]] bool at_end() const { return at_ == text_.size(); }

  private:
    static std::string printable(std::string_view text) {
        constexpr std::size_t longest = 200;
        std::string shown;
        for (char const c : text.substr(0, longest)) {
            auto const byte = static_cast<unsigned char>(c);
            constexpr std::string_view hex = "0123456789abcdef";
            shown += byte >= ' ' && byte < 127 ? concat(c)
                                               : concat("\\x", hex[byte / 16], hex[byte % 16]);
        }
        return text.size() > longest ? shown + "..." : shown;
    }

    std::string_view text_;
    std::size_t at_ = 0;
};

} // namespace fftrig
