#pragma once

#include "fftrig/module_format.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace fftrig {

/// One module for one architecture, as a back end's `compile_aot` makes it.
struct aot_binary {
    std::string architecture;
    module_format format;
    std::vector<std::string> kernel_names;
    std::vector<std::uint8_t> image;
};

/// The bytes that `fftrig aot` writes and `create_aot_module` takes, with a version and a checksum.
std::vector<std::uint8_t> pack_aot_bundle(std::vector<aot_binary> const& binaries);

/// Whether the bytes begin as a bundle does.
bool is_aot_bundle(std::uint8_t const* bytes, std::size_t size);

/// Throws a `std::runtime_error` unless the bytes are an intact bundle.
std::vector<aot_binary> unpack_aot_bundle(std::uint8_t const* bytes, std::size_t size);

} // namespace fftrig
