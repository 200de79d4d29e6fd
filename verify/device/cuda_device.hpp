#pragma once

#include "verify/device/device.hpp"

#include <cuda.h>

#include <vector>

namespace fftrig::verify {

/// Uses the device's primary context, as cuFFT and VkFFT expect, and makes it current on the
/// thread that opens it.
class cuda_device final : public device {
  public:
    static std::vector<device_description> list();
    explicit cuda_device(std::size_t index);

    [[nodiscard]] CUdevice id() const { return id_; }
    [[nodiscard]] CUstream stream() const { return stream_.get(); }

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

    CUdevice id_;
    device_description description_;
    bool has_memory_pool_;
    shared_handle<CUcontext> context_;
    shared_handle<CUstream> stream_;
    std::vector<shared_handle<CUevent>> marks_; ///< Start, stop, start, stop... Kept for reuse.
    std::size_t marks_used_ = 0;
};

/// Throws `cuda::error` unless the status is `CUDA_SUCCESS`.
void check_cuda(CUresult status, char const* call);

} // namespace fftrig::verify

#define FFTRIG_VERIFY_CUDA(call) ::fftrig::verify::check_cuda((call), #call)
