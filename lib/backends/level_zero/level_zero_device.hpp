#pragma once

#include "fftrig/ze/loader.hpp"
#include "runtime/device.hpp"

namespace fftrig::ze {

class level_zero_device final : public device {
  public:
    level_zero_device(ze_context_handle_t context, ze_device_handle_t id);

    [[nodiscard]] device_properties const& properties() const override { return properties_; }
    [[nodiscard]] dialect const& language() const override { return opencl_dialect(); }

    shared_handle<module_handle_t> build(std::string const& source) override;
    [[nodiscard]] std::string architecture() const override;
    [[nodiscard]] std::string toolchain() const override;
    std::vector<std::uint8_t> build_binary(std::string const& source,
                                           std::span<generated_kernel const> kernels) override;
    shared_handle<module_handle_t> load(std::span<std::uint8_t const> binary,
                                        module_format format) override;
    kernel_handle find_kernel(shared_handle<module_handle_t> const& mod, std::string const& name,
                              std::uint64_t local_bytes) override;
    /// The memory is freed at once, so it is the plan's owner who must wait for queued work.
    device_memory allocate(std::size_t bytes) override;
    /// Likewise, and the host can address it.
    device_memory allocate_shared(std::size_t bytes);
    void upload(device_pointer to, std::span<std::byte const> bytes) override;
    void run_now(launch const& work) override;

  private:
    ze_command_list_handle_t own_list();
    [[nodiscard]] device_memory own(void* memory, ze_result_t result, char const* call) const;

    ze_context_handle_t context_;
    ze_device_handle_t id_;
    device_properties properties_;
    shared_handle<ze_command_list_handle_t> own_list_;
};

shared_handle<module_handle_t> own_module(ze_module_handle_t mod);

/// Sets the kernel's arguments, so two threads must not append one kernel at once. The list keeps
/// a copy of them.
void append(ze_command_list_handle_t list, launch const& work,
            std::span<ze_event_handle_t> wait_for);
/// The same for a kernel whose arguments are set. The grid counts groups.
void append(ze_command_list_handle_t list, ze_kernel_handle_t kernel,
            std::array<std::uint64_t, 3> const& grid, std::array<std::uint64_t, 3> const& block,
            std::span<ze_event_handle_t> wait_for);

} // namespace fftrig::ze
