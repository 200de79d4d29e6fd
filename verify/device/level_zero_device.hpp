#pragma once

#include "verify/device/device.hpp"

#include <fftrig/ze/loader.hpp>

#include <mutex>
#include <vector>

namespace fftrig::verify {

/// An immediate command list, kept in order by a barrier after each command.
class level_zero_device final : public device {
  public:
    static std::vector<device_description> list();
    explicit level_zero_device(std::size_t index);
    ~level_zero_device() override { settle(); }

    [[nodiscard]] ze_device_handle_t id() const { return place_.device; }
    [[nodiscard]] ze_context_handle_t context() const { return context_.get(); }

    /// Lets one thread at a time append to the list.
    void enqueue(std::function<void(ze_command_list_handle_t)> const& append);
    /// `finish`, for destructors: nothing may be freed while a command can still use it.
    void settle() noexcept;

    [[nodiscard]] device_description const& description() const override { return description_; }
    buffer allocate(std::size_t bytes) override;
    void upload(buffer const& to, void const* from, std::size_t bytes) override;
    void download(void* to, buffer const& from, std::size_t bytes) override;
    void copy(buffer const& to, buffer const& from, std::size_t bytes) override;
    void fill(buffer const& target, std::uint32_t word) override;
    void finish() override;
    void start_timer() override { mark(); }
    void stop_timer() override { mark(); }
    double take_timed_seconds() override;
    program compile(std::string const& source) override;
    std::unique_ptr<device_plan> make_plan(configuration const& cfg,
                                           plan_options const& options) override;
    void warm_cache(std::vector<configuration> const& cfgs, jit_cache* cache) override;
    aot_binary compile_aot(std::vector<configuration> const& cfgs) override;
    aot_module create_aot_module(std::vector<std::uint8_t> const& bundle) override;
    std::vector<std::uint8_t> compile_to_native(std::string const& source) override;

  private:
    void transfer(void* to, void const* from, std::size_t bytes);
    void mark();
    std::uint64_t& timestamp(std::size_t index);

    ze::located_device place_;
    device_description description_;
    shared_handle<ze_context_handle_t> context_;
    shared_handle<ze_event_handle_t> finished_;
    std::vector<shared_handle<void*>> timestamp_pages_; ///< Start, stop, start, stop...
    std::size_t marks_ = 0;
    shared_handle<ze_command_list_handle_t> list_;
    std::mutex list_mutex_;
};

} // namespace fftrig::verify
