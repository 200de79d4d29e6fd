#pragma once

#include "planner/kernel.hpp"

#include <span>

// The cost model: how long a launch takes on a Hopper GPU. It needs no table and no layout of local
// memory, so a sketch of the kernel will do. Other GPUs are taken to rank kernels in the same way.
namespace fftrig {

/// The geometric mean over the target's batch counts, among other launches that follow each other
/// on the device.
double predicted_microseconds(kernel const& k, target const& on);

/// What the planner minimises for kernels that run in turn. On an idle stream they start no faster
/// than the host launches them, and that case has a third of the weight.
double predicted_microseconds(std::span<kernel const* const> kernels);

} // namespace fftrig
