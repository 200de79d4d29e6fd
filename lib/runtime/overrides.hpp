#pragma once

#include "fftrig/kernel_override.hpp"
#include "fftrig/plan_options.hpp"
#include "runtime/buffer_checks.hpp"

#include <functional>

namespace fftrig {

/// The hand-written kernels of one plan. An override stands for one placement, so a plan that
/// serves both may have two, or one beside its generated kernels.
class loaded_overrides {
  public:
    loaded_overrides() = default;
    /// Throws `bad_configuration` for an override beyond the device.
    loaded_overrides(problem const& p, device& dev, plan_options const& options);

    /// Whether the plan needs no generated kernel.
    [[nodiscard]] bool serve_every_call() const { return serve_every_call_; }
    /// False, having done nothing, if this call has no override.
    bool run(call const& c, bool in_place, launch_starter const& start) const;
    [[nodiscard]] std::string describe() const;

  private:
    struct loaded {
        bool in_place;
        std::shared_ptr<kernel_override const> written;
        kernel_handle kernel;
    };

    std::vector<loaded> kernels_;
    bool serve_every_call_ = false;
};

} // namespace fftrig
