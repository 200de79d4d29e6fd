#pragma once

#include "planner/preferences.hpp"

#include <random>
#include <string>

namespace fftrig::testing {

/// Under the sanitizers a case takes twenty times as long, so they draw fewer. It is odd, as some
/// tests alternate by the seed.
#ifdef __SANITIZE_ADDRESS__
inline constexpr unsigned seed_step = 3;
#else
inline constexpr unsigned seed_step = 1;
#endif

/// What is interpreted: the generator's own form of a kernel, or the PTX that it prints.
enum class kernel_form : std::uint8_t { ir, ptx };

/// Plans the transform, interprets its kernels and compares with FFTW in extended precision.
/// Returns what is wrong, or nothing.
std::string simulate(configuration const& cfg, target const& on, kernel_form run = kernel_form::ir);

target default_target(configuration const& cfg, device_info const& device);

/// The interpreters take a callback for a plain access.
configuration with_callbacks(configuration cfg, bool load, bool store);

/// Any type, placement and dimension, with padded or permuted strides half of the time.
configuration random_configuration(std::mt19937_64& random, u64 max_points);

/// From a large GPU with default choices to a tiny one with arbitrary choices.
target random_target(std::mt19937_64& random, configuration const& cfg);

inline device_info const hopper = {1024, {32}, 232448, device_type::gpu, 20 << 20};

} // namespace fftrig::testing
