#pragma once

#include "fftrig/device_info.hpp"

namespace fftrig {

/// Throws `bad_configuration` for a number that no device has, and that would overflow in planning.
void require_plausible(device_info const& info);

} // namespace fftrig
