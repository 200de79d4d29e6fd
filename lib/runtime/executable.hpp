#pragma once

#include "fftrig/plan_options.hpp"
#include "planner/schedule.hpp"
#include "runtime/device.hpp"
#include "runtime/overrides.hpp"
#include "runtime/recording.hpp"

#include <functional>
#include <vector>

namespace fftrig {

/// A schedule with its kernels, tables and scratch on a device: the part of a plan that all back
/// ends share. They add only how a launch is enqueued.
class executable {
  public:
    executable(configuration const& cfg, device& dev, plan_options const& options);
    /// Runs the given schedule, which must have been made for `cfg`.
    executable(configuration const& cfg, schedule planned, device& dev, plan_options const& options,
               loaded_overrides overrides = {});

    /// Calls `enqueue` for each launch. Each must begin after the one before has ended.
    void for_each_launch(device_pointer in, device_pointer out,
                         std::function<void(launch const&)> const& enqueue) const;

    [[nodiscard]] std::size_t workspace_size() const { return schedule_.scratch_bytes(); }
    void set_workspace(device_pointer workspace);
    void set_user_data(device_pointer user) { user_ = user; }
    [[nodiscard]] std::string describe() const;

  private:
    struct loaded_step {
        kernel_handle kernel;
        device_memory tables;
        device_memory counters; ///< One for each unit of joined passes, zero between launches.
        u64 local_bytes;
    };

    executable(configuration const& cfg, device& dev, plan_options const& options,
               loaded_overrides const& overrides);

    loaded_step load(kernel const& k, u64 batch_count, device& dev,
                     plan_options const& options) const;
    device_memory allocate(device& dev, std::size_t bytes, char const* purpose) const;
    device_memory upload(table_set const& tables, device& dev) const;
    void check_buffers(device_pointer in, device_pointer out) const;
    [[nodiscard]] launch launch_of(step const& s, loaded_step const& loaded, device_pointer in,
                                   device_pointer out, u64 m, u64 k, u64 batch_count) const;

    std::string descriptor_;
    bool runs_in_place_;
    bool runs_out_of_place_;
    u64 in_alignment_;
    u64 out_alignment_;

    schedule schedule_;
    std::vector<std::vector<loaded_step>> phases_;
    device_memory chirps_;
    device_memory own_workspace_;
    device_pointer workspace_;
    device_pointer user_;
    loaded_overrides overrides_;
    call_recorder recorder_;
};

} // namespace fftrig
