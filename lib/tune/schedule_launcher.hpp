#pragma once

#include "fftrig/tune/computation.hpp"
#include "fftrig/tune/transform.hpp"
#include "runtime/blueprint.hpp"
#include "runtime/engine.hpp"

namespace fftrig::tune {

/// A transform as a candidate: the tuner builds its kernels, and the code that runs a plan launches
/// them. It makes its tables and scratch in its first run, which is never timed.
candidate schedule_candidate(problem const& p, shared_blueprint const& planned,
                             transform_data const& data, engine const& on);

} // namespace fftrig::tune
