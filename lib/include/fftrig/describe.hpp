#pragma once

#include "fftrig/device_info.hpp"
#include "fftrig/transform_spec.hpp"

#include <string>

namespace fftrig {

/// The passes that a plan would run on such a device, as text for people. Needs no device.
/// Throws `bad_configuration` as `make_plan` would.
std::string describe_passes(any_transform const& transform, device_info const& info);
std::string describe_passes(configuration const& cfg, device_info const& info);

} // namespace fftrig
