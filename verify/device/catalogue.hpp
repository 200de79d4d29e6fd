#pragma once

#include "verify/device/device.hpp"

#include <memory>
#include <string>
#include <vector>

namespace fftrig::verify {

/// CUDA devices first. A back end without a driver adds none.
std::vector<device_description> list_devices();

/// The device with this id or, if it is empty, the first GPU, or else the first device.
/// Throws `usage_error` with the choices.
device_description choose_device(std::string const& id);

/// The text of `--device-info`. Throws `usage_error`.
device_info read_device_info(std::string const& text);

/// Takes an id from `list_devices`, and starts that back end alone.
std::unique_ptr<device> open_device(std::string const& id);

} // namespace fftrig::verify
