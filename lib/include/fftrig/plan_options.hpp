#pragma once

#include "fftrig/device_info.hpp"
#include "fftrig/jit_cache.hpp"

#include <optional>

namespace fftrig {

namespace tune {
class tuning_data;
}

/// Where the making of plans took its time, in seconds. Each plan adds to it.
struct plan_profile {
    double planning_s = 0; ///< With the naming of kernels, for which their IR is built.
    double generation_s = 0;
    double compilation_s = 0;
    double loading_s = 0; ///< Asking caches, reading and loading binaries, and finding kernels.
    double tables_s = 0;  ///< With the allocation of scratch.
    std::size_t compilations = 0;
};

/// Choices about how a plan is made, as opposed to what it computes.
struct plan_options {
    jit_cache* cache = nullptr;
    /// The plan allocates no scratch; give `workspace_size()` bytes to `execute` or
    /// `set_workspace`.
    bool external_workspace = false;
    /// Plans for this device in place of the real one, whose limits it must not exceed. A small one
    /// brings out the multi-pass algorithms at small sizes.
    std::optional<device_info> device = std::nullopt;
    plan_profile* profile = nullptr; ///< Threads must not share one.
    /// Such as a `tune::tuning_file`. Without it, FFTRIG_TUNING names the file.
    tune::tuning_data const* tuning = nullptr;
};

} // namespace fftrig
