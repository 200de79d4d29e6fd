#pragma once

#include "runtime/queue.hpp"

#include <sycl/sycl.hpp>

#include <vector>

namespace fftrig::sycl {

/// Each command waits for the event of the one before, so the queue may be out of order.
class sycl_queue final : public queue {
  public:
    explicit sycl_queue(::sycl::queue const& native, std::vector<::sycl::event> wait_for = {})
        : queue_(native), wait_for_(std::move(wait_for)) {}

    /// Completes with the commands so far.
    ::sycl::event end();

    [[nodiscard]] void* native() const override { return nullptr; }
    [[nodiscard]] std::shared_ptr<device> find_device() const override;

    void start(launch const& work) override;
    void copy(device_pointer to, device_pointer from, std::size_t bytes) override;
    void fill(device_pointer to, std::uint32_t word, std::size_t bytes) override;
    shared_event mark(bool timed) override;
    void finish() override { end().wait_and_throw(); }

    [[nodiscard]] identity identify() override { return {std::hash<::sycl::queue>()(queue_), 1}; }
    void follow(event const* earlier) override;
    void track(shared_event& last, used_memory const& used) override;

  private:
    void submitted(::sycl::event const& done);

    ::sycl::queue queue_;
    std::vector<::sycl::event> wait_for_;
    bool has_submitted_ = false;
};

/// Of the executions that an event of `track` stands for.
void wait_for_all(event const& tracked);

} // namespace fftrig::sycl
