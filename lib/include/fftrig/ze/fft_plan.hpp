#pragma once

#include "fftrig/fft_plan.hpp"

#include <level_zero/ze_api.h>

#include <vector>

namespace fftrig::ze {

using execute_options = basic_execute_options<void*>;

/// Level Zero counts no references. So the plan must live for as long as its commands may run, and
/// the plan and the cache must go before the context.
class fft_plan : public detail::basic_fft_plan {
  public:
    fft_plan() = default;
    /// Throws `bad_configuration` or `ze::error`.
    fft_plan(any_transform const& transform, ze_context_handle_t context, ze_device_handle_t device,
             plan_options const& options = {});

    /// Appends the transform to a regular or an immediate list. In place, `in` and `out` are equal.
    void execute(ze_command_list_handle_t list, void const* in, void* out,
                 execute_options const& options = {}, ze_event_handle_t signal_event = nullptr,
                 std::vector<ze_event_handle_t> wait_for = {}) const;
};

} // namespace fftrig::ze
