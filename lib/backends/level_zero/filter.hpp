#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace fftrig {

/// Whether PATH has a program of this name.
bool is_on_path(std::string const& name);

/// Runs a program of PATH, with no shell, from standard input to standard output. If it fails,
/// throws a `std::runtime_error` with what it wrote to standard error.
std::vector<std::uint8_t> run_filter(std::vector<std::string> command,
                                     std::span<std::uint8_t const> input);

} // namespace fftrig
