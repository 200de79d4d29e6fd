#pragma once

#include "fftrig/shared_handle.hpp"
#include "fftrig/tune/argument.hpp"
#include "fftrig/tune/space.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace fftrig::tune {

struct extent {
    std::size_t x = 1;
    std::size_t y = 1;
    std::size_t z = 1;
};

/// Both count work items, on CUDA too. `global` must be a multiple of `local`.
struct launch_size {
    extent global = {};
    extent local = {};
};

/// A queue runs its work in order. Different queues may overlap.
enum class queue_id : std::size_t {};

/// A launch or a transfer that may still be under way.
struct action {
    shared_handle<void*> event = {}; ///< The back end's own; empty if there was no work.
};

enum class run_mode { running, offline_tuning, online_tuning, validation };

enum class contents { discard, keep };

struct kernel_profile {
    std::string kernel = {};
    double device_seconds = 0;
    std::optional<std::uint64_t> registers = {}; ///< Of a work item. Only CUDA tells.
    std::uint64_t local_bytes = 0;               ///< Of a work group, static and dynamic.
    std::uint64_t private_bytes = 0;             ///< Of a work item: its stack and spills.
    std::uint64_t max_group_size = 0;            ///< The most work items that it can run with.
    /// The groups that fit a multiprocessor at once. Only CUDA tells.
    std::optional<std::uint64_t> resident_groups = {};
    /// Hardware counters by name, in the last of a candidate's profiling runs.
    std::map<std::string, double> counters = {};
    std::string why_no_counters = {}; ///< Empty if there are some.
};

/// On CUDA, metrics as Nsight Compute names them, such as `dram__bytes_read.sum`. If unset, a few
/// that show what bounds a kernel.
using counter_names = std::optional<std::vector<std::string>>;

/// What a launcher works with, the same on every back end. Only the library implements it.
///
/// Kernels and arguments go by their names. Changes to arguments last until the run ends. A
/// function without `_async` uses the default queue and waits. Misuse, such as an unknown name or a
/// transfer past a buffer's end, throws `std::invalid_argument`.
class compute_interface {
  public:
    virtual ~compute_interface() = default;

    [[nodiscard]] virtual setting const& current_setting() const = 0;
    [[nodiscard]] virtual run_mode mode() const = 0;
    /// The size that the kernel has in the current setting, unless a launch gives another.
    [[nodiscard]] virtual launch_size default_size(std::string const& kernel) const = 0;

    void run_kernel(std::string const& kernel, std::optional<launch_size> const& size = {}) {
        wait(run_kernel_async(kernel, default_queue(), size));
    }
    action run_kernel_async(std::string const& kernel, queue_id queue) {
        return run_kernel_async(kernel, queue, std::nullopt);
    }
    virtual action run_kernel_async(std::string const& kernel, queue_id queue,
                                    std::optional<launch_size> const& size) = 0;
    virtual void wait(action const& pending) = 0;

    /// Runs the kernel alone. A launcher must profile the same kernels in each profiling run, and
    /// the profiles of the last one join the candidate's result.
    kernel_profile profile_kernel(std::string const& kernel) {
        return profile_kernel(kernel, std::nullopt);
    }
    virtual kernel_profile profile_kernel(std::string const& kernel,
                                          std::optional<launch_size> const& size) = 0;
    [[nodiscard]] bool is_profiling() const { return remaining_profiling_runs() > 0; }
    /// This run included; 0 unless it is a profiling run.
    [[nodiscard]] virtual unsigned remaining_profiling_runs() const = 0;

    [[nodiscard]] queue_id default_queue() const { return {}; }
    [[nodiscard]] virtual std::vector<queue_id> all_queues() const = 0;
    virtual void synchronize_queue(queue_id queue) = 0;
    virtual void synchronize_queues() = 0;
    /// On CUDA it waits for the context's other streams too. Elsewhere, for these queues only.
    virtual void synchronize_device() = 0;

    virtual void change_arguments(std::string const& kernel, std::vector<std::string> names) = 0;
    virtual void swap_arguments(std::string const& kernel, std::string const& a,
                                std::string const& b) = 0;
    /// Replaces a scalar by one of its size, or local memory or a user's buffer by any other.
    virtual void update_argument(std::string const& name, argument value) = 0;

    /// Gives the buffer its first size and contents again, even after it was released.
    void upload_buffer(std::string const& name) {
        wait(upload_buffer_async(name, default_queue()));
    }
    void download_buffer(std::string const& name, void* to, std::size_t bytes) {
        wait(download_buffer_async(name, to, bytes, default_queue()));
    }
    void update_buffer(std::string const& name, void const* from, std::size_t bytes) {
        wait(update_buffer_async(name, from, bytes, default_queue()));
    }
    void copy_buffer(std::string const& to, std::string const& from, std::size_t bytes) {
        wait(copy_buffer_async(to, from, bytes, default_queue()));
    }
    // The host's memory must stay as it is until the action has been waited for.
    virtual action upload_buffer_async(std::string const& name, queue_id queue) = 0;
    virtual action download_buffer_async(std::string const& name, void* to, std::size_t bytes,
                                         queue_id queue) = 0;
    virtual action update_buffer_async(std::string const& name, void const* from, std::size_t bytes,
                                       queue_id queue) = 0;
    virtual action copy_buffer_async(std::string const& to, std::string const& from,
                                     std::size_t bytes, queue_id queue) = 0;

    /// These two wait for all queues first, and refuse a user's buffer.
    virtual void resize_buffer(std::string const& name, std::size_t bytes, contents old) = 0;
    virtual void release_buffer(std::string const& name) = 0;
    [[nodiscard]] virtual bool has_buffer(std::string const& name) const = 0;
    [[nodiscard]] virtual std::size_t buffer_size(std::string const& name) const = 0;
    /// The address of a `unified_buffer`, for the host to use while the queues are idle.
    [[nodiscard]] virtual void* unified_memory(std::string const& name) = 0;
};

} // namespace fftrig::tune
