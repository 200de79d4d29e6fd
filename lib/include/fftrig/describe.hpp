#pragma once

#include "fftrig/configuration.hpp"
#include "fftrig/device_info.hpp"

#include <string>

namespace fftrig {

/// The passes that a plan would run on such a device, as text for people. Needs no device.
/// Throws `bad_configuration` as `make_plan` would.
std::string describe_passes(configuration const& cfg, device_info const& info);

} // namespace fftrig
