#pragma once

#include "core/element_type.hpp"
#include "core/text.hpp"

// C expressions for narrow numbers. They call the functions of `dialect::conversions`.
namespace fftrig {

inline std::string bits_type(u64 bytes) {
    return bytes == 1 ? "unsigned char" : bytes == 2 ? "unsigned short" : "unsigned int";
}

inline std::string widened(scalar part, std::string bits, bool is_high, std::string const& real) {
    bits = is_high ? concat('(', bits, " >> ", 8 * bytes_of(part), ')') : bits;
    if (!is_integer(part)) {
        return concat("fftrig_from_", name_of(part), '(', bits, ')');
    }
    char const* const exact = part == scalar::i8    ? "signed char"
                              : part == scalar::i16 ? "short"
                                                    : nullptr;
    return concat("((", real, ")(", exact != nullptr ? exact : bits_type(bytes_of(part)), ')', bits,
                  ')');
}

inline std::string narrowed(scalar part, std::string const& low, std::string const& high) {
    std::string const round = concat("fftrig_to_", name_of(part));
    return concat('(', round, '(', low, ") | ", round, '(', high, ") << 16)");
}

} // namespace fftrig
