#pragma once

#include "planner/preferences.hpp"

#include <string>

namespace fftrig::testing {

/// Under the sanitizers a case takes twenty times as long, so they draw fewer. It is a prime, as
/// some tests alternate by the seed.
#ifdef __SANITIZE_ADDRESS__
inline constexpr unsigned seed_step = 11;
#else
inline constexpr unsigned seed_step = 1;
#endif

/// What is interpreted: the generator's own form of a kernel, or the PTX that it prints.
enum class kernel_form : std::uint8_t { ir, ptx };

/// Plans the transform, interprets its kernels and compares with FFTW in extended precision.
/// Returns what is wrong, or nothing.
std::string simulate(any_transform const& transform, target const& on,
                     kernel_form run = kernel_form::ir);

target default_target(any_transform const& transform, device_info const& device);

inline device_info const hopper = {1024, {32}, 232448, device_type::gpu, 20 << 20};

} // namespace fftrig::testing
