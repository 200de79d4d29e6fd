#pragma once

#include "backends/level_zero/level_zero_device.hpp"

namespace fftrig::ze {

/// The commands of a list may run in any order. Barriers order ours, and not events of our own,
/// which would have to be reset before a regular list could run again.
class level_zero_queue final : public queue {
  public:
    /// With an immediate list of its own. Threads may share it.
    explicit level_zero_queue(level_zero_device& dev);
    /// For one execution on the user's list.
    level_zero_queue(level_zero_device& dev, ze_command_list_handle_t users,
                     std::span<ze_event_handle_t> wait_for)
        : device_(dev), list_(users), wait_for_(wait_for) {}
    ~level_zero_queue() override;

    /// Signals the event, which may be null, after the commands so far.
    void signal(ze_event_handle_t done);

    [[nodiscard]] void* native() const override { return list_; }
    [[nodiscard]] std::shared_ptr<device> find_device() const override;

    void start(launch const& work) override;
    void copy(device_pointer to, device_pointer from, std::size_t bytes) override;
    void fill(device_pointer to, std::uint32_t word, std::size_t bytes) override;
    shared_event mark(bool timed) override;
    void finish() override;

    [[nodiscard]] identity identify() override;
    void follow(event const* earlier) override;
    void track(shared_event& last, used_memory const& used) override;

  private:
    struct list_mark;

    /// Takes the list, with the commands so far ordered before the next.
    std::unique_lock<std::mutex> take_list();

    level_zero_device& device_;
    std::vector<std::shared_ptr<list_mark>> pending_;
    std::vector<std::shared_ptr<list_mark>> spare_; ///< Making events would count in a timing.
    shared_handle<ze_command_list_handle_t> owner_;
    ze_command_list_handle_t list_;
    std::span<ze_event_handle_t> wait_for_;
    std::mutex mutex_;
    bool needs_barrier_ = false;
};

} // namespace fftrig::ze
