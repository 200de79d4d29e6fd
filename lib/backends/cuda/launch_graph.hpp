#pragma once

#include "backends/cuda/cuda_device.hpp"

namespace fftrig::cuda {

/// A graph that runs the launches in order. It is put together node by node, because during a
/// capture another thread's `cudaDeviceSynchronize` would fail.
shared_handle<CUgraphExec> graph_of(launch_sequence const& launches, cuda_device const& dev);

} // namespace fftrig::cuda
