#pragma once

#include "fftrig/tune/computation.hpp"
#include "planner/schedule.hpp"
#include "runtime/device.hpp"

// A transform as a tuned computation: its passes are the kernels, and its launcher walks the batch.
namespace fftrig::tune {

/// The user's two buffers, and a place for each parameter of a generated kernel.
argument_map schedule_arguments(argument const& input, argument const& output);

/// The launcher makes its tables and scratch in its first run, which is never timed. The device
/// must outlive it.
candidate schedule_candidate(configuration const& cfg, schedule const& planned,
                             argument const& input, argument const& output, device& dev);

} // namespace fftrig::tune
