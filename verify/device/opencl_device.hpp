#pragma once

#include "verify/device/device.hpp"

#include <fftrig/cl/api.hpp>

#include <vector>

namespace fftrig::verify {

class opencl_device final : public device {
  public:
    static std::vector<device_description> list();
    explicit opencl_device(std::size_t index);

    [[nodiscard]] cl_device_id id() const { return id_; }
    [[nodiscard]] cl_context context() const { return context_.get(); }
    [[nodiscard]] cl_command_queue queue() const { return queue_.get(); }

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
    void mark();

    cl_device_id id_;
    device_description description_;
    shared_handle<cl_context> context_;
    shared_handle<cl_command_queue> queue_;
    std::vector<shared_handle<cl_event>> marks_; ///< Start, stop, start, stop...
};

inline cl_mem as_cl_mem(buffer const& b) {
    return static_cast<cl_mem>(b.native());
}

} // namespace fftrig::verify
