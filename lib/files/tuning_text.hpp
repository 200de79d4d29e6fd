#pragma once

#include "fftrig/tune/tuning_file.hpp"

// The text of a tuning file, which docs/tuning.md describes.
namespace fftrig::tune {

std::string print_entries(std::vector<tuning_entry> const& entries);

/// Throws a `std::runtime_error` that begins with the place and the line.
std::vector<tuning_entry> parse_entries(std::string const& text, std::string const& place);

} // namespace fftrig::tune
