#pragma once

#include "fftrig/cl/api.hpp"
#include "runtime/device.hpp"

#include <vector>

namespace fftrig::cl {

class opencl_device final : public device {
  public:
    opencl_device(cl_context context, cl_device_id id);

    [[nodiscard]] device_properties const& properties() const override { return properties_; }
    [[nodiscard]] dialect const& language() const override { return opencl_dialect(); }

    shared_handle<module_handle_t> build(std::string const& source) override;
    [[nodiscard]] std::string architecture() const override;
    [[nodiscard]] std::string toolchain() const override;
    std::vector<std::uint8_t> build_binary(std::string const& source,
                                           std::span<generated_kernel const> kernels) override;
    shared_handle<module_handle_t> load(std::span<std::uint8_t const> binary,
                                        module_format format) override;
    [[nodiscard]] bool can_run(module_handle_t mod) const override;
    kernel_handle find_kernel(shared_handle<module_handle_t> const& mod, std::string const& name,
                              std::uint64_t local_bytes) override;
    device_memory allocate(std::size_t bytes) override;
    void upload(device_pointer to, std::span<std::byte const> bytes) override;
    void run_now(launch const& work) override;

  private:
    cl_command_queue own_queue();
    [[nodiscard]] bool compiles_at_launch() const;

    cl_context context_;
    cl_device_id id_;
    device_properties properties_;
    shared_handle<cl_command_queue> own_queue_;
};

/// Sets the kernel's arguments, so two threads must not enqueue one kernel at once.
cl_event enqueue(cl_command_queue queue, launch const& work, std::span<cl_event const> wait_for);

} // namespace fftrig::cl
