#pragma once

#include "runtime/device.hpp"

#include <atomic>
#include <utility>

namespace fftrig::testing {

/// A device whose commands run at once, on the calling thread.
class host_device : public device {
  public:
    /// Its work counts as running until `end` is called.
    class host_queue : public queue {
      public:
        explicit host_queue(host_device& dev) : device_(dev) {}

        void end() { std::exchange(running_, std::make_shared<flag>())->is_set = true; }

        [[nodiscard]] void* native() const override { return nullptr; }
        [[nodiscard]] std::shared_ptr<device> find_device() const override {
            return device_.share();
        }
        void start(launch const& work) override { device_.run(work); }
        void copy(device_pointer to, device_pointer from, std::size_t bytes) override {
            device_.upload(to, {static_cast<std::byte const*>(from.value), bytes});
        }
        void fill(device_pointer, std::uint32_t, std::size_t) override {}
        shared_event mark(bool /*timed*/) override { return running_; }
        void finish() override { end(); }
        [[nodiscard]] identity identify() override {
            return {reinterpret_cast<std::uintptr_t>(this), 0};
        }
        void follow(event const* /*earlier*/) override {}
        void track(shared_event& last, used_memory const&) override { last = running_; }

      private:
        struct flag final : event {
            [[nodiscard]] void* native() const override { return nullptr; }
            [[nodiscard]] bool is_done() const override { return is_set; }
            [[nodiscard]] double seconds_since(event const&) const override { return 0; }

            std::atomic<bool> is_set = false;
        };

        host_device& device_;
        std::shared_ptr<flag> running_ = std::make_shared<flag>();
    };

    explicit host_device(device_properties properties) : properties_(std::move(properties)) {}

    /// The device must outlive the result.
    std::shared_ptr<device> share() { return {std::shared_ptr<void>(), this}; }

    [[nodiscard]] device_properties const& properties() const override { return properties_; }
    [[nodiscard]] dialect const& language() const override { return opencl_dialect(); }
    [[nodiscard]] region locate(device_pointer p, std::uint64_t /*needed*/) const override {
        return {p.value, p.offset};
    }
    std::unique_ptr<queue> make_queue(bool /*follows_default_stream*/) override {
        return std::make_unique<host_queue>(*this);
    }
    void wait_for(void* /*native_event*/) override {}

    virtual void run(launch const& work) = 0;
    virtual void upload(device_pointer to, std::span<std::byte const> bytes) = 0;

  private:
    device_properties properties_;
};

} // namespace fftrig::testing
