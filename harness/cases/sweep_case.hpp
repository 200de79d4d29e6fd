#pragma once

#include "core/problem.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace fftrig::verify {

inline constexpr std::size_t most_cases = 100'000;

/// One transform of a sweep.
struct sweep_case {
    any_transform transform;
    std::string family = {};
    std::uint64_t calls = 1; ///< Its weight in the user's own mix.
};

/// Parses and validates. Throws a `usage_error` that starts with `place`.
any_transform read_descriptor(std::string_view text, std::string const& place);

/// A valid configuration with default strides. Throws a `usage_error` that starts with `place`.
configuration with_default_strides(configuration cfg, std::string const& place);

bool has_default_strides(problem const& p);

} // namespace fftrig::verify
