#pragma once

#include <cstddef>
#include <string>

namespace fftrig {

/// A text file as editors and shells save it, in UTF-8 with `\n` line ends and plain spaces.
/// Throws a `std::runtime_error` if it is unreadable, binary or larger than `most_bytes`.
std::string read_text_file(std::string const& path, std::size_t most_bytes);

} // namespace fftrig
