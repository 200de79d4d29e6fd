#pragma once

#include "backends/cuda/driver.hpp"
#include "runtime/device.hpp"
#include "runtime/kept_plans.hpp"

#include <mutex>

namespace fftrig::cuda {

/// There is one for each context, and it is never destroyed, as memory and modules may be released
/// at any time. Its functions make the context current themselves.
class cuda_device final : public device {
  public:
    /// A null context means the current one or, with none, the primary one of device 0.
    static std::shared_ptr<cuda_device> of(CUcontext context);

    [[nodiscard]] CUcontext context() const { return context_; }
    /// False once the context or the whole driver has gone, as at exit, with all that it held.
    [[nodiscard]] bool is_alive() const;
    [[nodiscard]] device_properties const& properties() const override { return properties_; }
    [[nodiscard]] dialect const& language() const override;
    [[nodiscard]] void* native_context() const override { return context_; }
    [[nodiscard]] void* native_device() const override;
    [[nodiscard]] std::shared_ptr<void> enter() const override;

    [[nodiscard]] std::string architecture() const override;
    [[nodiscard]] std::string toolchain() const override;
    std::future<void> start_compiler(std::string const& key) override;
    std::vector<std::uint8_t> build_binary(std::string const& source,
                                           std::span<generated_kernel const> kernels) override;
    shared_module load(std::span<std::uint8_t const> binary, module_format format) override;
    kernel_handle find_kernel(shared_module const& mod, std::string const& name,
                              kernel_needs needs) override;
    [[nodiscard]] kernel_resources resources_of(launch const& work) const override;

    device_memory allocate(std::size_t bytes, memory_kind kind) override;
    [[nodiscard]] region locate(device_pointer p, std::uint64_t needed) const override;
    void release_after(std::vector<shared_event> const& events,
                       std::shared_ptr<void> const& resources) override;
    /// For a thread that must not call the driver. It goes when the next plan is made or dropped.
    void release_later(std::shared_ptr<void const> plan);
    [[nodiscard]] kept_plans& plans_of_graphs() { return plans_of_graphs_; }

    std::unique_ptr<queue> make_queue(bool follows_default_stream) override;
    std::unique_ptr<queue> borrow_queue(void* native) override;
    void wait_for(void* native_event) override;
    void finish_all() override;

  private:
    explicit cuda_device(CUcontext context);

    CUstream release_stream();
    CUmemoryPool pool();
    void release_plans_of_dead_graphs();
    void unload_dead_modules();
    /// Waits for the device, if there are more than so many bytes to free.
    void free_dead_tables(std::size_t kept_bytes);

    CUcontext context_;
    CUdevice id_ = 0;
    device_properties properties_;

    std::mutex mutex_;
    CUstream release_stream_ = nullptr; ///< Memory is freed in its order.
    CUmemoryPool pool_ = nullptr;
    std::vector<CUmodule> dead_modules_;
    std::vector<CUdeviceptr> dead_tables_;
    std::size_t dead_table_bytes_ = 0;

    kept_plans plans_of_graphs_;
    /// The driver's own thread takes it, so it is never held over a call.
    std::mutex graphs_mutex_;
    std::vector<std::shared_ptr<void const>> plans_of_dead_graphs_;
};

/// Each opens the device's primary context, as cuFFT and VkFFT expect.
std::vector<listed_device> list_devices();

} // namespace fftrig::cuda
