#include "fftrig/text_file.hpp"

#include "core/text.hpp"

#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace fftrig {
namespace {

using namespace std::string_view_literals;

/// Reads in blocks, because a pipe has no size to ask for.
std::string read_bytes(std::string const& path, std::size_t most_bytes) {
    auto const close = [](std::FILE* f) { std::fclose(f); };
    std::unique_ptr<std::FILE, decltype(close)> const file(std::fopen(path.c_str(), "rb"));
    std::string bytes;
    std::array<char, 1 << 16> block{};
    while (file && bytes.size() <= most_bytes) {
        std::size_t const got = std::fread(block.data(), 1, block.size(), file.get());
        if (got == 0) {
            break;
        }
        bytes.append(block.data(), got);
    }
    if (!file || std::ferror(file.get()) != 0) {
        throw std::runtime_error(concat(path, ": ", std::strerror(errno)));
    }
    if (bytes.size() > most_bytes) {
        throw std::runtime_error(
            concat(path, ": larger than the limit of ", most_bytes >> 20, " MiB"));
    }
    return bytes;
}

std::optional<std::string> to_utf8(std::string bytes, char const* encoding) {
    std::string text(3 * bytes.size(), '\0');
    char* from = bytes.data();
    char* to = text.data();
    std::size_t from_left = bytes.size();
    std::size_t to_left = text.size();
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        return std::nullopt;
    }
    iconv(converter, &from, &from_left, &to, &to_left);
    iconv_close(converter);
    text.resize(text.size() - to_left);
    return from_left == 0 ? std::optional(text) : std::nullopt;
}

/// Without a byte order mark, UTF-16 shows in the zero byte of its first, ASCII, character.
/// No library does this whole job: ICU misreads short files and UTF-8 with few accents, and
/// uchardet, libmagic and wxConvAuto miss UTF-16 without the mark.
std::optional<std::string> decode(std::string const& bytes) {
    if (bytes.starts_with("\xff\xfe") || (bytes.size() > 1 && bytes[1] == '\0')) {
        return to_utf8(bytes, "UTF-16LE");
    }
    if (bytes.starts_with("\xfe\xff") || bytes.starts_with('\0')) {
        return to_utf8(bytes, "UTF-16BE");
    }
    auto text = to_utf8(bytes, "UTF-8");
    return text ? text : to_utf8(bytes, "WINDOWS-1252");
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

} // namespace

std::string read_text_file(std::string const& path, std::size_t most_bytes) {
    auto text = decode(read_bytes(path, most_bytes));
    if (!text || text->find('\0') != std::string::npos) {
        throw std::runtime_error(path + ": not a text file; save it as UTF-8 or UTF-16");
    }
    // Files that were joined have byte order marks in the middle too.
    constexpr std::array replacements{std::pair{"\r\n"sv, "\n"sv}, std::pair{"\r"sv, "\n"sv},
                                      std::pair{"\ufeff"sv, ""sv}, std::pair{"\u00a0"sv, " "sv}};
    for (auto const& [from, to] : replacements) {
        *text = replace_all(*text, from, to);
    }
    return *text;
}

} // namespace fftrig
