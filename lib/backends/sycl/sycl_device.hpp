#pragma once

#include "runtime/device.hpp"

#include <sycl/sycl.hpp>

namespace fftrig::sycl {

/// Modules are the native back end's. Memory and launches are SYCL's own, so that they take part in
/// its events.
class sycl_device final : public device {
  public:
    sycl_device(::sycl::context const& context, ::sycl::device const& id,
                bool waits_to_release = false);

    [[nodiscard]] device_properties const& properties() const override { return properties_; }
    [[nodiscard]] dialect const& language() const override { return native_->language(); }

    shared_module build(std::string const& source) override { return native_->build(source); }
    [[nodiscard]] std::string architecture() const override { return native_->architecture(); }
    [[nodiscard]] std::string toolchain() const override { return native_->toolchain(); }
    [[nodiscard]] bool can_share_binaries() const override { return native_->can_share_binaries(); }
    std::vector<std::uint8_t> build_binary(std::string const& source,
                                           std::span<generated_kernel const> kernels) override {
        return native_->build_binary(source, kernels);
    }
    shared_module load(std::span<std::uint8_t const> binary, module_format format) override {
        return native_->load(binary, format);
    }
    [[nodiscard]] bool can_run(module_handle_t mod) const override { return native_->can_run(mod); }

    kernel_handle find_kernel(shared_module const& mod, std::string const& name,
                              kernel_needs needs) override;

    device_memory allocate(std::size_t bytes, memory_kind kind) override;
    [[nodiscard]] region locate(device_pointer p, std::uint64_t needed) const override {
        return native_->locate(p, needed);
    }
    void release_after(std::vector<shared_event> const& events,
                       std::shared_ptr<void> const& resources) override;

    std::unique_ptr<queue> make_queue(bool follows_default_stream) override;
    void wait_for(void* native_event) override { native_->wait_for(native_event); }

  private:
    ::sycl::context context_;
    ::sycl::device id_;
    std::unique_ptr<device> native_;
    device_properties properties_;
    bool waits_to_release_;
};

} // namespace fftrig::sycl
