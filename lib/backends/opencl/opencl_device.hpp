#pragma once

#include "fftrig/cl/api.hpp"
#include "runtime/device.hpp"

#include <mutex>

namespace fftrig::cl {

struct opencl_kernel {
    shared_handle<cl_kernel> native;
    cl_uint argument_count;
    bool is_checked;  ///< Against the limits of the device.
    std::mutex mutex; ///< A kernel holds the arguments of its next launch.
};

/// It retains the context.
class opencl_device final : public device {
  public:
    opencl_device(cl_context context, cl_device_id id);

    [[nodiscard]] device_properties const& properties() const override { return properties_; }
    [[nodiscard]] dialect const& language() const override { return opencl_dialect(); }
    [[nodiscard]] void* native_context() const override { return context_.get(); }
    [[nodiscard]] void* native_device() const override { return id_; }

    [[nodiscard]] std::string architecture() const override;
    [[nodiscard]] std::string toolchain() const override;
    [[nodiscard]] bool can_share_binaries() const override;
    shared_module build(std::string const& source) override;
    std::vector<std::uint8_t> build_binary(std::string const& source,
                                           std::span<generated_kernel const> kernels) override;
    shared_module load(std::span<std::uint8_t const> binary, module_format format) override;
    [[nodiscard]] bool can_run(module_handle_t mod) const override;
    kernel_handle find_kernel(shared_module const& mod, std::string const& name,
                              kernel_needs needs) override;
    [[nodiscard]] kernel_resources resources_of(launch const& work) const override;

    device_memory allocate(std::size_t bytes, memory_kind kind) override;
    [[nodiscard]] region locate(device_pointer p, std::uint64_t needed) const override;

    std::unique_ptr<queue> make_queue(bool follows_default_stream) override;
    std::unique_ptr<queue> borrow_queue(void* native) override;
    void wait_for(void* native_event) override;

  private:
    device_memory allocate_unified(std::size_t bytes);

    shared_handle<cl_context> context_;
    cl_device_id id_;
    device_properties properties_;
};

std::vector<listed_device> list_devices();

} // namespace fftrig::cl
