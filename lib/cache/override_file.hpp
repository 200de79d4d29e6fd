#pragma once

#include "fftrig/kernel_override.hpp"

#include <string>
#include <vector>

namespace fftrig {

struct override_entry {
    configuration cfg;
    kernel_override kernel;
};

/// Throws `bad_configuration` unless a store may hold the entry.
void validate(override_entry const& entry);

/// Valid entries. Throws a `std::runtime_error` that starts with `path:line`.
std::vector<override_entry> read_override_file(std::string const& path);

std::string print_override_file(std::vector<override_entry> const& entries);

} // namespace fftrig
