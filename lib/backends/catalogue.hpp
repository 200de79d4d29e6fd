#pragma once

#include "runtime/device.hpp"

namespace fftrig {

struct back_end {
    char const* name;                     ///< As in `cuda:0`.
    std::vector<listed_device> (*list)(); ///< Empty if the machine has no such driver.
    /// Takes the back end's own handles.
    std::shared_ptr<device> (*wrap)(void* context, void* id);
};

/// Those of this build that have devices of their own, the best first.
std::vector<back_end> back_ends();

} // namespace fftrig
