#pragma once

#include "runtime/device.hpp"

#include <sycl/sycl.hpp>

namespace fftrig::sycl {

/// Modules are the native back end's. Memory and launches are SYCL's own, so that they take part in
/// its events.
class sycl_device final : public device {
  public:
    sycl_device(::sycl::context const& context, ::sycl::device const& id);

    [[nodiscard]] device_properties const& properties() const override { return properties_; }
    [[nodiscard]] dialect const& language() const override { return native_->language(); }

    shared_handle<module_handle_t> build(std::string const& source) override {
        return native_->build(source);
    }
    [[nodiscard]] std::string architecture() const override { return native_->architecture(); }
    [[nodiscard]] std::string toolchain() const override { return native_->toolchain(); }
    std::vector<std::uint8_t> build_binary(std::string const& source,
                                           std::span<generated_kernel const> kernels) override {
        return native_->build_binary(source, kernels);
    }
    shared_handle<module_handle_t> load(std::span<std::uint8_t const> binary,
                                        module_format format) override {
        return native_->load(binary, format);
    }
    [[nodiscard]] bool can_run(module_handle_t mod) const override { return native_->can_run(mod); }

    kernel_handle find_kernel(shared_handle<module_handle_t> const& mod, std::string const& name,
                              std::uint64_t local_bytes) override;
    /// The memory is freed at once, so the plan waits for its queued work.
    device_memory allocate(std::size_t bytes) override;
    void upload(device_pointer to, std::span<std::byte const> bytes) override;
    void run_now(launch const& work) override;

  private:
    std::unique_ptr<device> native_;
    device_properties properties_;
    ::sycl::queue own_queue_;
};

::sycl::event submit(::sycl::queue& queue, launch const& work,
                     std::vector<::sycl::event> const& wait_for);

} // namespace fftrig::sycl
