#pragma once

#include "fftrig/tune/compute_interface.hpp"
#include "runtime/device.hpp"
#include "tune/counters.hpp"

namespace fftrig::tune {

/// A launch with its names resolved.
struct kernel_call {
    struct local_bytes {
        std::size_t count;
    };
    using value = std::variant<device_pointer, std::span<std::byte const>, local_bytes>;

    void* kernel;
    launch_size size;
    std::size_t dynamic_shared_bytes;
    std::vector<value> arguments = {};
};

/// What the tuner asks of a back end, beyond what plans do.
class engine {
  public:
    virtual ~engine() = default;

    /// Its `build` may be called from any thread.
    [[nodiscard]] virtual device& base() = 0;
    [[nodiscard]] virtual source_language language() const = 0;
    [[nodiscard]] virtual std::size_t queue_count() const = 0;
    /// The calling thread may use the device for as long as it holds the result.
    [[nodiscard]] virtual std::shared_ptr<void> enter() { return {}; }

    /// Empty if the memory is exhausted. Release it only while the queues are idle.
    virtual device_memory allocate_unified(std::size_t bytes) = 0;
    /// Either side may be an address on the host.
    virtual action copy(std::size_t queue, device_pointer to, device_pointer from,
                        std::size_t bytes) = 0;
    virtual action start(std::size_t queue, kernel_call const& call) = 0;
    /// Waits for the kernel.
    virtual kernel_profile profile(std::size_t queue, kernel_call const& call) = 0;
    /// Throws `no_counters`. Only one collection may live at a time.
    virtual std::unique_ptr<counter_collection> collect_counters(counter_names const& /*names*/) {
        throw no_counters("only the CUDA back end reads hardware counters");
    }

    virtual void wait(void* event) = 0;
    virtual void finish(std::size_t queue) = 0;
    /// Waits for work that others have queued, where the back end can.
    virtual void finish_other_queues() {}
};

} // namespace fftrig::tune
