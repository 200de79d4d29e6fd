#pragma once

#include "fftrig/device_info.hpp"
#include "fftrig/transform_spec.hpp"

#include <string_view>

namespace fftrig {

/// Reads `<s|d><c|r><f|b><i|o>[M.]N1[xN2[xN3]][*K][i<strides>][o<strides>]`, in either case.
/// Checks the syntax alone; see `validate`. Throws a `std::runtime_error` that points at the fault.
configuration parse_fft_descriptor(std::string_view text);

/// Reads any descriptor of docs/descriptors.md, those too that a `configuration` cannot hold.
/// Throws as the above does, and `bad_configuration` for a transform that is invalid.
any_transform parse_transform(std::string_view text);

/// Reads `{1024, {16, 32}, 131072, gpu}`. Throws a `std::runtime_error` that points at the fault.
device_info parse_device_info(std::string_view text);

} // namespace fftrig
