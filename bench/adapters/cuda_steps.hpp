#pragma once

#include "problem.hpp"

#include <functional>

// What a user writes around the plans of a CUDA library that cannot pad or convolve. Each kernel is
// compiled for its problem, so that all sizes are constants.
namespace fftrig::adapters {

/// Enqueues work on the problem's stream.
using step = std::function<void()>;

inline step in_turn(std::vector<step> const& steps) {
    return [steps] {
        for (step const& each : steps) {
            each();
        }
    };
}

/// Plans a problem that is packed and has no features. The problem outlives the step.
using plain_planner = std::function<step(problem const&)>;

/// Pads, transforms, multiplies by the filter, transforms back and cuts, as far as the problem
/// asks.
step steps_around_plans(problem const& p, plain_planner const& plan);

} // namespace fftrig::adapters
