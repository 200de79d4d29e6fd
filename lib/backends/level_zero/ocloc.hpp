#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace fftrig::ze {

/// Whether Intel's compiler library is installed. Asking loads it.
bool has_ocloc();

/// `pvc` for each of its PCI ids, such as `0x0bd5`. Any other device type stays as it is.
std::string family_of(std::string const& device_type);

/// Compiles the source, and returns the output with the first of the suffixes that there is. Throws
/// a `std::runtime_error` with the log.
std::vector<std::uint8_t> run_ocloc(std::string const& source,
                                    std::vector<std::string> const& arguments,
                                    std::initializer_list<std::string_view> suffixes);

} // namespace fftrig::ze
