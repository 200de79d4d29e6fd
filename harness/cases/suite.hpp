#pragma once

#include "harness/cases/sweep_case.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace fftrig::verify {

/// Reads lines of `[family] descriptor [calls=N]`. Errors are `usage_error`s that name
/// `source:line`.
std::vector<sweep_case> parse_suite(std::string_view text, std::string const& source);

/// A built-in suite or, failing that, a file.
std::vector<sweep_case> load_suite(std::string const& name);

/// Such as `hard-cases, panel`.
std::string built_in_suite_names();

} // namespace fftrig::verify
