#pragma once

#include "harness/device/device.hpp"

#include <memory>
#include <string>
#include <vector>

namespace fftrig {
struct listed_device;
}

namespace fftrig::verify {

device_description describe(listed_device const& listed, std::string const& id);

/// CUDA devices first. A back end without a driver adds none.
std::vector<device_description> list_devices();

/// The device with this id or, if it is empty, the first GPU, or else the first device.
/// Throws `usage_error` with the choices.
device_description choose_device(std::string const& id);

/// The text of `--device-info`. Throws `usage_error`.
device_info read_device_info(std::string const& text);

inline std::unique_ptr<device> open_device(std::string const& id) {
    return std::make_unique<device>(id);
}

} // namespace fftrig::verify
