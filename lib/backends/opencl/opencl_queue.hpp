#pragma once

#include "backends/opencl/opencl_device.hpp"

namespace fftrig::cl {

class opencl_queue final : public queue {
  public:
    /// One of our own, which is in order.
    opencl_queue(opencl_device const& dev, shared_handle<cl_command_queue> owner);
    /// For one execution on the user's queue. Each command waits for the event of the one before,
    /// so the queue may be out of order.
    opencl_queue(opencl_device const& dev, cl_command_queue users, std::vector<cl_event> wait_for);

    /// If the queue is in order, commands then make no event unless one is asked for.
    void spare_events();

    /// Completes with the commands so far. The caller releases it.
    cl_event end();

    [[nodiscard]] void* native() const override { return queue_; }
    [[nodiscard]] std::shared_ptr<device> find_device() const override;

    void start(launch const& work) override;
    void copy(device_pointer to, device_pointer from, std::size_t bytes) override;
    void fill(device_pointer to, std::uint32_t word, std::size_t bytes) override;
    shared_event mark(bool timed) override;
    void finish() override;
    double time(launch const& work) override;

    [[nodiscard]] identity identify() override;
    void follow(event const* earlier) override;
    void track(shared_event& last, used_memory const& used) override;
    [[nodiscard]] bool must_track_tables() const override { return false; }

  private:
    /// `command` takes the three last arguments of a `clEnqueue...` function.
    template <typename Command>
    shared_event enqueue(char const* what, Command command, bool needs_event = false);
    shared_event start_kernel(launch const& work, bool needs_event);
    shared_event marker();

    opencl_device const& device_;
    cl_command_queue queue_;
    shared_handle<cl_command_queue> owner_;
    std::vector<cl_event> wait_for_;
    bool chains_events_ = true;
    shared_event last_; ///< Of the chain.
};

std::shared_ptr<opencl_device> device_of(cl_command_queue queue);

} // namespace fftrig::cl
