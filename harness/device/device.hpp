#pragma once

#include "harness/device/array_place.hpp"

#include <fftrig/aot_bundle.hpp>
#include <fftrig/aot_cache.hpp>
#include <fftrig/configuration.hpp>
#include <fftrig/device_info.hpp>
#include <fftrig/plan_options.hpp>
#include <fftrig/shared_handle.hpp>
#include <fftrig/tune/argument.hpp>
#include <fftrig/tune/compute_device.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <sstream>
#include <string>

namespace fftrig {
class executable;
}

namespace fftrig::verify {

struct device_description {
    std::string id; ///< Such as `cuda:0`.
    std::string name;
    std::string driver;
    device_info info;
    std::size_t memory_bytes = 0;
    std::size_t largest_buffer_bytes = 0;
    std::size_t cache_bytes = 0;
    bool has_double = true;

    /// The part of `id` before the colon.
    [[nodiscard]] std::string back_end() const { return id.substr(0, id.find(':')); }
    [[nodiscard]] source_language language() const {
        return back_end() == "cuda" ? source_language::cuda : source_language::opencl_c;
    }
    [[nodiscard]] std::string type_name() const {
        std::ostringstream text;
        text << info.type;
        return text.str();
    }
};

/// A driver's handle, which becomes the pointer type that its user knows it to be.
struct native_handle {
    void* value;

    template <typename T>
    operator T*() const {
        return static_cast<T*>(value);
    }
};

/// Device memory. Copies share it, and the last must go before its device does.
struct buffer {
    shared_handle<void*> memory; ///< A `cl_mem` or a CUDA device pointer.
    std::size_t bytes = 0;

    [[nodiscard]] void* native() const { return memory.get(); }
    [[nodiscard]] native_handle handle() const { return {native()}; }
};

/// The bytes of a value that outlives the launch call. For a buffer, the value is `native()`.
struct kernel_argument {
    template <typename T>
    kernel_argument(T const& value) : data(&value), size(sizeof(T)) {}

    void const* data;
    std::size_t size;
};

/// Enqueues a kernel of a compiled program on at least `items` work items.
using program = std::function<void(char const* kernel, std::size_t items,
                                   std::initializer_list<kernel_argument> arguments)>;

class device;

/// A plan of the library on a device's queue. Its arrays lie in their buffers as `place_of` says.
class device_plan {
  public:
    device_plan(problem const& p, std::shared_ptr<executable const> ready, device& dev)
        : ready_(std::move(ready)), device_(dev), in_(place_of(p, side::in)),
          out_(place_of(p, side::out)) {}
    device_plan(device_plan const&) = delete;
    device_plan& operator=(device_plan const&) = delete;
    ~device_plan();

    void execute(buffer const& in, buffer const& out, double scale = 1) const;
    void set_workspace(buffer const& workspace) { workspace_ = workspace.native(); }
    void set_filter(buffer const& filter) { filter_ = filter.native(); }
    void set_user_data(buffer const& user) { user_ = user.native(); }
    [[nodiscard]] std::size_t workspace_size() const;
    [[nodiscard]] std::string describe() const;

  private:
    std::shared_ptr<executable const> ready_;
    device& device_;
    array_place in_;
    array_place out_;
    void* workspace_ = nullptr;
    void* filter_ = nullptr;
    void* user_ = nullptr;
};

/// Times the work that is enqueued between a start and a stop.
class timer {
  public:
    virtual ~timer() = default;
    virtual void start_timer() = 0;
    virtual void stop_timer() = 0;
    /// The sum of the intervals since the last call.
    virtual double take_timed_seconds() = 0;
};

/// An open device of the library's device layer, with one in-order queue. Only `upload`,
/// `download`, `finish` and `take_timed_seconds` wait for the queue.
class device final : public timer {
  public:
    /// Takes an id from `list_devices`, and starts that back end alone. Throws `usage_error`.
    explicit device(std::string const& id);
    device(device const&) = delete;
    device& operator=(device const&) = delete;
    ~device() override;

    [[nodiscard]] device_description const& description() const { return description_; }

    /// The back end's own handles, such as a `cl_context`, a `cl_device_id` and a
    /// `cl_command_queue`.
    [[nodiscard]] native_handle context() const;
    [[nodiscard]] native_handle id() const;
    [[nodiscard]] native_handle queue() const;

    buffer allocate(std::size_t bytes);
    void upload(buffer const& to, void const* from, std::size_t bytes);
    void download(void* to, buffer const& from, std::size_t bytes);
    void copy(buffer const& to, buffer const& from, std::size_t bytes);
    void fill(buffer const& target, std::uint32_t word);
    void finish();
    /// Records what `work` enqueues in a CUDA graph. The result replays it.
    std::function<void()> capture(std::function<void()> const& work);

    // By device events.
    void start_timer() override;
    void stop_timer() override { start_timer(); }
    double take_timed_seconds() override;

    /// The source is C with the macros KERNEL, FUNCTION, GLOBAL and ITEM, and the type `u64`.
    program compile(std::string const& source);
    std::unique_ptr<device_plan> make_plan(any_transform const& transform,
                                           plan_options const& options);

    // The library's functions of these names, for this device.
    void warm_cache(std::vector<any_transform> const& transforms, jit_cache* cache);
    aot_binary compile_aot(std::vector<any_transform> const& transforms);
    aot_module create_aot_module(std::vector<std::uint8_t> const& bundle);
    std::vector<std::uint8_t> compile_to_native(std::string const& source);

    /// The tuner's view of it, in the same context.
    tune::compute_device compute_device();
    [[nodiscard]] tune::argument as_argument(buffer const& b, std::size_t offset = 0) const;

  private:
    friend class device_plan;
    struct state;

    device_description description_;
    std::unique_ptr<state> state_;
};

} // namespace fftrig::verify
