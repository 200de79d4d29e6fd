#pragma once

#include <fftrig/aot_bundle.hpp>
#include <fftrig/aot_cache.hpp>
#include <fftrig/configuration.hpp>
#include <fftrig/device_info.hpp>
#include <fftrig/plan_options.hpp>
#include <fftrig/shared_handle.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <sstream>
#include <string>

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

/// Device memory. Copies share it, and the last must go before its device does.
struct buffer {
    shared_handle<void*> memory; ///< A `cl_mem` or a CUDA device pointer.
    std::size_t bytes = 0;

    [[nodiscard]] void* native() const { return memory.get(); }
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

/// A plan of the library, whatever its back end.
class device_plan {
  public:
    virtual ~device_plan() = default;

    virtual void execute(buffer const& in, buffer const& out) = 0;
    virtual void set_workspace(buffer const& workspace) = 0;
    virtual void set_user_data(buffer const& user) = 0;
    [[nodiscard]] virtual std::size_t workspace_size() const = 0;
    [[nodiscard]] virtual std::string describe() const = 0;
};

/// A context with one in-order queue. Only `upload`, `download`, `finish` and `take_timed_seconds`
/// wait for the queue.
class device {
  public:
    virtual ~device() = default;

    [[nodiscard]] virtual device_description const& description() const = 0;

    virtual buffer allocate(std::size_t bytes) = 0;
    virtual void upload(buffer const& to, void const* from, std::size_t bytes) = 0;
    virtual void download(void* to, buffer const& from, std::size_t bytes) = 0;
    virtual void copy(buffer const& to, buffer const& from, std::size_t bytes) = 0;
    virtual void fill(buffer const& target, std::uint32_t word) = 0;
    virtual void finish() = 0;

    /// Device events around the work that is enqueued between the two calls.
    virtual void start_timer() = 0;
    virtual void stop_timer() = 0;
    /// The sum of the intervals since the last call.
    virtual double take_timed_seconds() = 0;

    /// The source is C with the macros KERNEL, FUNCTION, GLOBAL and ITEM, and the type `u64`.
    virtual program compile(std::string const& source) = 0;
    virtual std::unique_ptr<device_plan> make_plan(configuration const& cfg,
                                                   plan_options const& options) = 0;

    // The library's functions of these names, for this device.
    virtual void warm_cache(std::vector<configuration> const& cfgs, jit_cache* cache) = 0;
    virtual aot_binary compile_aot(std::vector<configuration> const& cfgs) = 0;
    virtual aot_module create_aot_module(std::vector<std::uint8_t> const& bundle) = 0;
    virtual std::vector<std::uint8_t> compile_to_native(std::string const& source) = 0;
};

} // namespace fftrig::verify
