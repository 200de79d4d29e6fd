#pragma once

#include "runtime/engine.hpp"
#include "tune/builder.hpp"
#include "tune/profiler.hpp"

namespace fftrig::tune {

/// The state that launchers work on. It keeps its buffers' memory from run to run.
class session final : public compute_interface {
  public:
    explicit session(engine& back_end) : engine_(back_end) {}

    /// Resets the arguments and buffers for a run. The candidate and the profiler must outlive it.
    void prepare(built_candidate const& built, argument_map arguments, run_mode mode,
                 profiler* profiling = nullptr);
    /// Calls the launcher, and returns the seconds until the queues were idle.
    double run();

    // For a launcher that makes its launches itself.
    [[nodiscard]] shared_module module_of(std::string const& kernel) const;
    kernel_profile profile(std::string const& kernel, launch const& work);

    [[nodiscard]] setting const& current_setting() const override { return built_->setting; }
    [[nodiscard]] run_mode mode() const override { return mode_; }
    [[nodiscard]] launch_size default_size(std::string const& kernel) const override;

    action run_kernel_async(std::string const& kernel, queue_id queue,
                            std::optional<launch_size> const& size) override;
    void wait(action const& pending) override;
    kernel_profile profile_kernel(std::string const& kernel,
                                  std::optional<launch_size> const& size) override;
    [[nodiscard]] unsigned remaining_profiling_runs() const override;

    [[nodiscard]] std::vector<queue_id> all_queues() const override;
    void synchronize_queue(queue_id queue) override;
    void synchronize_queues() override;
    void synchronize_device() override;

    void change_arguments(std::string const& kernel, std::vector<std::string> names) override;
    void swap_arguments(std::string const& kernel, std::string const& a,
                        std::string const& b) override;
    void update_argument(std::string const& name, argument value) override;

    action upload_buffer_async(std::string const& name, queue_id queue) override;
    action download_buffer_async(std::string const& name, void* to, std::size_t bytes,
                                 queue_id queue) override;
    action update_buffer_async(std::string const& name, void const* from, std::size_t bytes,
                               queue_id queue) override;
    action copy_buffer_async(std::string const& to, std::string const& from, std::size_t bytes,
                             queue_id queue) override;
    void resize_buffer(std::string const& name, std::size_t bytes, contents old) override;
    void release_buffer(std::string const& name) override;
    [[nodiscard]] bool has_buffer(std::string const& name) const override;
    [[nodiscard]] std::size_t buffer_size(std::string const& name) const override;
    [[nodiscard]] void* unified_memory(std::string const& name) override;

  private:
    struct allocation {
        device_memory memory; ///< Empty if it has no bytes.
        std::size_t bytes;
        argument::kind what;
    };

    [[nodiscard]] argument const& own_buffer(std::string const& name) const;
    /// The buffer, which must hold at least so many bytes.
    [[nodiscard]] device_pointer locate(std::string const& name, std::size_t bytes) const;
    [[nodiscard]] fftrig::queue& queue_at(queue_id queue) const;
    /// The launch points into `arguments`.
    launch resolve(std::string const& kernel, std::optional<launch_size> const& size,
                   std::vector<launch_argument>& arguments) const;
    allocation allocate(std::string const& name, std::size_t bytes);
    action transfer(queue_id queue, device_pointer to, device_pointer from, std::size_t bytes);

    engine& engine_;
    std::map<std::string, allocation> allocations_;

    built_candidate const* built_ = nullptr;
    argument_map arguments_;
    std::map<std::string, std::vector<std::string>> argument_lists_; ///< By kernel.
    run_mode mode_ = run_mode::running;
    profiler* profiler_ = nullptr; ///< In a profiling run.
};

} // namespace fftrig::tune
