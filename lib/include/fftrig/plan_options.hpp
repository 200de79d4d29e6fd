#pragma once

#include "fftrig/device_info.hpp"
#include "fftrig/jit_cache.hpp"

#include <optional>

namespace fftrig {

/// Choices about how a plan is made, as opposed to what it computes.
struct plan_options {
    jit_cache* cache = nullptr;
    /// The plan allocates no scratch; give it `workspace_size()` bytes with `set_workspace`.
    bool external_workspace = false;
    /// Plans for this device in place of the real one, whose limits it must not exceed. A small one
    /// brings out the multi-pass algorithms at small sizes.
    std::optional<device_info> device = std::nullopt;
};

} // namespace fftrig
