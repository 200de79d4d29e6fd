#pragma once

#include "backends/cuda/cuda_device.hpp"

#include <atomic>
#include <memory_resource>

namespace fftrig::cuda {

struct cuda_kernel {
    [[nodiscard]] std::uint64_t attribute(CUfunction_attribute which) const;
    /// Lets launches have so much dynamic shared memory.
    void allow(std::uint64_t bytes);

    shared_module mod;
    CUfunction function = nullptr;
    bool was_built_to_overlap = false; ///< A bundle may hold code for an older GPU.
    std::atomic<std::uint64_t> allowed_bytes = 0;
};

/// A launch's arguments as the driver takes them. A local array becomes an offset into the dynamic
/// shared memory.
struct driver_arguments {
    explicit driver_arguments(launch const& work);

    std::uint64_t shared_bytes;
    /// A small transform takes less time than its launch, so the usual one allocates nothing.
    std::array<std::byte, 256> room;
    std::pmr::monotonic_buffer_resource memory{room.data(), room.size()};
    std::vector<unsigned> offsets;
    std::pmr::vector<void*> places = std::pmr::vector<void*>(&memory);
};

/// A launch in the driver's terms. The kernel's context must be current.
struct driver_launch {
    explicit driver_launch(launch const& work);

    driver_arguments arguments;
    CUfunction function;
    CUlaunchConfig sizes;
    bool may_overlap; ///< With the end of the kernel before.
};

class cuda_queue final : public queue {
  public:
    cuda_queue(cuda_device& dev, CUstream stream, shared_handle<CUstream> owner = {})
        : device_(dev), stream_(stream), owner_(std::move(owner)) {}

    [[nodiscard]] void* native() const override { return stream_; }
    [[nodiscard]] std::shared_ptr<device> find_device() const override;

    void start(launch const& work) override;
    void copy(device_pointer to, device_pointer from, std::size_t bytes) override;
    void fill(device_pointer to, std::uint32_t word, std::size_t bytes) override;
    shared_event mark(bool timed) override;
    void finish() override;
    std::function<void()> capture(std::function<void()> const& work) override;
    [[nodiscard]] std::optional<std::uint64_t> recording_id() const override;
    std::function<void()> record(launch_sequence const& launches) override;

    [[nodiscard]] identity identify() override;
    void follow(event const* /*earlier*/) override {}
    void track(shared_event& last, used_memory const& used) override;
    [[nodiscard]] bool must_track_tables() const override;

  private:
    /// The graph that is being captured, or null.
    CUgraph graph(cuuint64_t* capture_id = nullptr) const;
    /// A stream has none while it is being captured.
    [[nodiscard]] std::uint64_t stream_id() const;

    cuda_device& device_;
    CUstream stream_;
    shared_handle<CUstream> owner_;
};

/// The device of the stream's context. A default stream is taken as `cuda_device::of` takes null.
std::shared_ptr<cuda_device> device_of(CUstream stream);

} // namespace fftrig::cuda
