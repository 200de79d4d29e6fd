#pragma once

#include "fftrig/plan_options.hpp"
#include "runtime/buffer_checks.hpp"
#include "runtime/launch_list.hpp"
#include "runtime/living_parts.hpp"
#include "runtime/overrides.hpp"
#include "runtime/repeated_calls.hpp"
#include "runtime/work_areas.hpp"

#include <atomic>

namespace fftrig {

/// Whose scratch an execution uses, if its call brings none.
enum class scratch_use {
    per_queue,
    shared ///< One for all, whose executions must not overlap. Then none allocates any.
};

/// A blueprint with its kernels and tables on a device: the plan of every back end. It belongs to
/// no queue, and any number of threads may execute it at once.
class executable : public std::enable_shared_from_this<executable> {
  public:
    /// The problem must be valid. A blueprint that is given must have been made for it.
    executable(problem const& p, std::shared_ptr<device> dev, plan_options options,
               scratch_use scratch = scratch_use::per_queue,
               shared_blueprint const& given = nullptr);
    executable(executable const&) = delete;
    executable& operator=(executable const&) = delete;
    ~executable();

    /// It must be owned by a `shared_ptr`. The tuner starts the launches itself, on that queue.
    void execute(queue& q, call const& c, launch_starter const& start = {}) const;

    [[nodiscard]] device& dev() const { return *device_; }
    [[nodiscard]] std::size_t workspace_size() const { return workspace_bytes_; }
    /// Some may be shared with other plans.
    [[nodiscard]] std::size_t table_bytes() const { return table_bytes_ + counter_bytes_; }
    void check_workspace(device_pointer workspace) const;
    [[nodiscard]] std::string describe() const;

  private:
    struct loaded_kernel {
        kernel_handle handle;
        device_memory tables;
    };

    /// All that the device may still be using when the plan goes.
    struct resources {
        std::vector<loaded_kernel> kernels; ///< By their index.
        device_memory chirps;
        device_memory shared_scratch;
        loaded_overrides overrides;
        work_areas areas;
        repeated_calls repeats;
    };

    /// The part of the batch that one launch takes.
    struct chunk {
        u64 m = 0;
        u64 k = 0;
        u64 count = 1;
        u64 parked_offset = 0;
    };

    /// How a call's launches reach the queue, if not one by one.
    struct route {
        launch_starter const& start;
        std::optional<u64> recording_id;
    };

    class uploader;

    void plan_and_load(plan_options const& options, shared_blueprint const& given);
    void load_planned(blueprint_source const& source, plan_options const& options);
    void load_kernels(shared_launch_list launches, plan_options const& options);
    void load_tables(plan_options const& options);
    void equip(work_area& area, bool needs_scratch, uploader& up) const;
    [[nodiscard]] device_memory allocate(std::size_t bytes, char const* purpose,
                                         memory_kind kind = memory_kind::plain) const;
    /// About how much the plan holds outside its work areas.
    [[nodiscard]] u64 shared_bytes() const;
    void start_in_work_area(queue& q, call c, bool in_place, route const& way) const;
    void enqueue(queue& q, call const& c, bool in_place, device_pointer counters,
                 route const& way) const;
    void start_all(call const& c, bool in_place, device_pointer counters,
                   launch_starter const& start) const;
    void start_one(listed_kernel const& k, call const& c, device_pointer counters,
                   chunk const& part, launch_starter const& start) const;

    problem problem_;
    std::shared_ptr<device> device_;
    buffer_checks checks_;
    bool runs_in_place_;
    bool lends_scratch_;
    bool replays_calls_;
    machine planned_for_;
    living_parts shared_;
    shared_launch_list launches_; ///< Null if the batch is empty, or overrides serve every call.
    u64 workspace_bytes_ = 0;
    u64 counter_bytes_ = 0;
    u64 table_bytes_ = 0;
    std::shared_ptr<resources> held_ = std::make_shared<resources>();
    std::array<std::atomic<std::uint64_t>*, 2> recorded_calls_ = {}; ///< Out of place, in place.
};

} // namespace fftrig
