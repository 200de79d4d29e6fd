#pragma once

#include "backends/cuda/driver.hpp"
#include "runtime/device.hpp"

namespace fftrig::cuda {

/// The context must be current while this is used.
class cuda_device final : public device {
  public:
    explicit cuda_device(CUcontext context);

    [[nodiscard]] device_properties const& properties() const override { return properties_; }
    [[nodiscard]] dialect const& language() const override;

    shared_handle<module_handle_t> build(std::string const& source) override;
    [[nodiscard]] std::string architecture() const override;
    [[nodiscard]] std::string toolchain() const override;
    std::vector<std::uint8_t> build_binary(std::string const& source,
                                           std::span<generated_kernel const> kernels) override;
    shared_handle<module_handle_t> load(std::span<std::uint8_t const> binary,
                                        module_format format) override;
    kernel_handle find_kernel(shared_handle<module_handle_t> const& mod, std::string const& name,
                              std::uint64_t local_bytes) override;
    device_memory allocate(std::size_t bytes) override;
    void upload(device_pointer to, std::span<std::byte const> bytes) override;
    void run_now(launch const& work) override;

    /// Takes over memory that `cuMemFree` releases.
    [[nodiscard]] device_memory own(CUdeviceptr address) const;

  private:
    CUstream own_stream();

    CUcontext context_;
    device_properties properties_;
    shared_handle<CUstream> own_stream_;
};

/// A function of the architecture alone, so that plans made ahead of time agree with the device's.
/// Joined passes have been measured on Hopper only.
constexpr std::size_t handover_cache_size(std::uint64_t architecture) {
    return architecture == 90 ? std::size_t{20} << 20 : 0;
}

/// The stream's context. For a default stream with none current, the primary one of device 0.
CUcontext context_of(CUstream stream);

void enqueue(CUstream stream, launch const& work);

} // namespace fftrig::cuda
