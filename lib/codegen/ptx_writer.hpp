#pragma once

#include "core/text.hpp"
#include "fftrig/configuration.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fftrig::ptx {

enum class kind : std::uint8_t { predicate, narrow, wide, real };

/// Collects one function's instructions, and hands out its registers and labels.
class writer {
  public:
    explicit writer(precision fp) : fp_(fp) {}

    [[nodiscard]] std::string_view suffix(kind of) const {
        return std::array{".pred", ".u32", ".u64",
                          fp_ == precision::f32 ? ".f32" : ".f64"}[static_cast<std::size_t>(of)];
    }

    std::string fresh(kind of) {
        auto const i = static_cast<std::size_t>(of);
        return concat(prefixes[i], counts_[i]++);
    }

    template <typename... Operands>
    void emit(std::string_view instruction, std::string_view first, Operands const&... rest) {
        text_.append("  ").append(instruction).append(" ").append(first);
        (text_.append(", ").append(rest), ...);
        text_ += ";\n";
    }

    /// An instruction of its result's type, into a new register.
    template <typename... Operands>
    std::string compute(std::string_view instruction, kind of, Operands const&... operands) {
        return compute_as(of, concat(instruction, suffix(of)), operands...);
    }

    template <typename... Operands>
    std::string compute_as(kind of, std::string_view instruction, Operands const&... operands) {
        std::string result = fresh(of);
        emit(instruction, result, operands...);
        return result;
    }

    /// The place of a double in the function's constant memory.
    std::string listed(std::string const& literal) {
        auto const at = std::ranges::find(constants_, literal) - constants_.begin();
        if (at == std::ssize(constants_)) {
            constants_.push_back(literal);
        }
        return concat("[constants+", 8 * at, ']');
    }

    [[nodiscard]] std::size_t constant_count() const { return constants_.size(); }

    std::string new_label() { return concat("L", labels_++); }
    void place(std::string const& label) { text_ += label + ":\n"; }

    [[nodiscard]] std::string body() const {
        std::string declarations;
        for (std::size_t i = 0; i < prefixes.size(); ++i) {
            // Only a register without a type may hold a half-precision number.
            auto const of = static_cast<kind>(i);
            declarations += concat("  .reg ", of == kind::narrow ? ".b32" : suffix(of), ' ',
                                   prefixes[i], '<', counts_[i] + 1, ">;\n");
        }
        if (!constants_.empty()) {
            declarations += concat("  .const .f64 constants[] = {", join(constants_, ", "), "};\n");
        }
        return declarations + text_;
    }

  private:
    static constexpr std::array prefixes = {"%p", "%r", "%w", "%f"};

    precision fp_;
    std::array<std::size_t, prefixes.size()> counts_ = {};
    std::size_t labels_ = 0;
    std::vector<std::string> constants_;
    std::string text_;
};

} // namespace fftrig::ptx
