#pragma once

#include "planner/preferences.hpp"

#include <random>

namespace fftrig::testing {

/// The interpreters take a callback for a plain access.
configuration with_callbacks(configuration cfg, bool load, bool store);

/// Any type, placement and dimension, with padded or permuted strides half of the time.
configuration random_configuration(std::mt19937_64& random, u64 max_points);

/// The verifier's draw of any kind, and callbacks too.
problem random_problem(std::mt19937_64& random, u64 max_points);

/// From a large GPU with default choices to a tiny one with arbitrary choices.
target random_target(std::mt19937_64& random, any_transform const& transform);

} // namespace fftrig::testing
