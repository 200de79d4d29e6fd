#pragma once

#include "fftrig/kernel_override.hpp"

namespace fftrig {

struct override_entry {
    configuration cfg;
    kernel_override kernel;
};

/// Throws `bad_configuration` unless a store may hold the entry.
void validate(override_entry const& entry);

} // namespace fftrig
