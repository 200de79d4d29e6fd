#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace fftrig {

/// A text file as editors and shells save it, in UTF-8 with `\n` line ends and plain spaces.
/// Throws a `std::runtime_error` if it is unreadable, binary or larger than `most_bytes`.
std::string read_text_file(std::string const& path, std::size_t most_bytes);

/// Replaces a file so that no reader sees half of it. A device or a pipe is simply written to.
/// Throws `std::system_error`.
void write_file(std::string const& path, std::string_view bytes);

} // namespace fftrig
