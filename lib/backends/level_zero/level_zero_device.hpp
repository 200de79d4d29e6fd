#pragma once

#include "fftrig/ze/loader.hpp"
#include "runtime/device.hpp"

#include <mutex>

namespace fftrig::ze {

struct level_zero_kernel {
    shared_module mod;
    shared_handle<ze_kernel_handle_t> native;
    ze_kernel_properties_t properties;
    std::mutex mutex; ///< A kernel holds the arguments of its next launch.
};

class level_zero_device final : public device {
  public:
    /// An owner, if any, keeps the context.
    level_zero_device(ze_context_handle_t context, ze_device_handle_t id,
                      shared_handle<ze_context_handle_t> owner = {});

    [[nodiscard]] ze_context_handle_t context() const { return context_; }
    [[nodiscard]] ze_device_handle_t id() const { return id_; }
    [[nodiscard]] device_properties const& properties() const override { return properties_; }
    [[nodiscard]] dialect const& language() const override { return opencl_dialect(); }
    [[nodiscard]] void* native_context() const override { return context_; }
    [[nodiscard]] void* native_device() const override { return id_; }

    [[nodiscard]] std::string architecture() const override;
    [[nodiscard]] std::string toolchain() const override;
    shared_module build(std::string const& source) override;
    std::vector<std::uint8_t> build_binary(std::string const& source,
                                           std::span<generated_kernel const> kernels) override;
    shared_module load(std::span<std::uint8_t const> binary, module_format format) override;
    kernel_handle find_kernel(shared_module const& mod, std::string const& name,
                              kernel_needs needs) override;
    [[nodiscard]] kernel_resources resources_of(launch const& work) const override;

    device_memory allocate(std::size_t bytes, memory_kind kind) override;
    [[nodiscard]] region locate(device_pointer p, std::uint64_t needed) const override;

    std::unique_ptr<queue> make_queue(bool follows_default_stream) override;
    std::unique_ptr<queue> borrow_queue(void* native) override;
    void wait_for(void* native_event) override;

  private:
    ze_context_handle_t context_;
    ze_device_handle_t id_;
    shared_handle<ze_context_handle_t> owner_;
    device_properties properties_;
};

std::vector<listed_device> list_devices();

} // namespace fftrig::ze
