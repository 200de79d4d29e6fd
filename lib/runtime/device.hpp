#pragma once

#include "codegen/dialect.hpp"
#include "core/hash.hpp"
#include "fftrig/jit_cache.hpp"
#include "fftrig/module_format.hpp"
#include "planner/machine.hpp"
#include "runtime/queue.hpp"

#include <future>
#include <optional>
#include <string>
#include <vector>

// The one layer over the drivers. Plans, the tuner and the harness all use it, and it knows nothing
// of transforms. A back end implements `device`, `queue` and `event`.
namespace fftrig {

using device_memory = shared_handle<device_pointer>;
using shared_module = shared_handle<module_handle_t>;

/// The back end's own kernel object. Threads may launch it at once.
using kernel_handle = std::shared_ptr<void>;

struct device_properties {
    machine info;
    std::uint64_t device_id;
    std::uint64_t context_id;
    std::uint64_t memory_bytes;
    std::uint64_t max_allocation_bytes;
    bool has_double;
    /// The driver counts no references, so nothing may be released while work may use it.
    bool releases_at_once = false;
};

/// For drivers that build a module for one device of one context.
inline std::uint64_t context_id_of(void const* context, void const* id) {
    return stable_hash(std::array{reinterpret_cast<std::uintptr_t>(context),
                                  reinterpret_cast<std::uintptr_t>(id)});
}

enum class memory_kind {
    plain,
    tables, ///< Small, and read by work that may have left no event; see `must_track_tables`.
    pooled, ///< For many small buffers that come and go.
    unified ///< The host can address it too.
};

/// What the driver knows of the memory from a pointer on.
struct region {
    void* object = nullptr;  ///< The whole buffer object, if there is one.
    std::uint64_t start = 0; ///< In the object, or else an address.
    std::uint64_t bytes = ~std::uint64_t{0};
    bool is_foreign = false; ///< Of another context.
};

/// How a kernel will be launched. 0 is unknown.
struct kernel_needs {
    std::uint64_t threads = 0;
    std::uint64_t local_bytes = 0;
};

/// The kernel as built cannot have what the device's limits promised.
struct kernel_too_large : std::runtime_error {
    kernel_too_large(std::uint64_t threads, std::uint64_t reserved)
        : runtime_error("the kernel needs more work items or local memory than its driver allows"),
          most_threads(threads), reserved_local_bytes(reserved) {}

    std::uint64_t most_threads;
    std::uint64_t reserved_local_bytes; ///< By the driver, if that is what overflows.
};

inline void require_fit(kernel_needs needs, std::uint64_t most_threads, std::uint64_t local_bytes,
                        device_info const& info) {
    bool const overflows = local_bytes > info.local_memory_size;
    if (needs.threads > most_threads || overflows) {
        throw kernel_too_large(
            needs.threads > most_threads ? most_threads : info.max_work_group_size,
            overflows ? local_bytes - std::min(local_bytes, needs.local_bytes) : 0);
    }
}

struct kernel_resources {
    std::uint64_t local_bytes;
    std::uint64_t private_bytes;
    std::uint64_t most_threads;
    std::optional<std::uint64_t> registers = {};
    std::optional<std::uint64_t> resident_groups = {};
};

/// A generated kernel. If it has one thread, a launch with these arguments leaves it idle.
struct generated_kernel {
    std::string name;
    std::uint64_t threads;
    std::vector<launch_argument> idle_arguments;
};

/// A device in a context. Threads may share it.
class device {
  public:
    virtual ~device() = default;

    [[nodiscard]] virtual device_properties const& properties() const = 0;
    [[nodiscard]] virtual dialect const& language() const = 0;
    /// The back end's own handles, for other libraries.
    [[nodiscard]] virtual void* native_context() const { return nullptr; }
    [[nodiscard]] virtual void* native_device() const { return nullptr; }
    /// The calling thread may use the driver's own functions for as long as it holds the result.
    [[nodiscard]] virtual std::shared_ptr<void> enter() const { return {}; }

    /// Equal for devices that can load each other's native binaries, such as `sm_90`.
    [[nodiscard]] virtual std::string architecture() const = 0;
    /// The versions of the compiler and the driver. Asking must not load the compiler.
    [[nodiscard]] virtual std::string toolchain() const = 0;

    /// Whether modules that were loaded from one binary leave each other alone.
    [[nodiscard]] virtual bool can_share_binaries() const { return true; }

    /// A compiler that is slow to start may do so while the transform with this key is planned. The
    /// result's destructor waits for that.
    virtual std::future<void> start_compiler(std::string const& /*key*/) { return {}; }
    virtual shared_module build(std::string const& source) {
        return load(build_binary(source, {}), module_format::native);
    }
    /// A native binary, in which nothing of `kernels` is left to compile at the first launch.
    virtual std::vector<std::uint8_t> build_binary(std::string const& source,
                                                   std::span<generated_kernel const> kernels) = 0;
    /// Throws a `std::runtime_error` if the driver refuses the binary.
    virtual shared_module load(std::span<std::uint8_t const> binary, module_format format) = 0;
    /// False for a module of another context, where the back end can tell.
    [[nodiscard]] virtual bool can_run(module_handle_t /*mod*/) const { return true; }

    /// The kernel keeps the module alive. Throws `kernel_too_large`.
    virtual kernel_handle find_kernel(shared_module const& mod, std::string const& name,
                                      kernel_needs needs) = 0;
    [[nodiscard]] virtual kernel_resources resources_of(launch const& work) const {
        return {work.local_bytes, 0, properties().info.max_work_group_size};
    }

    /// Empty if the device's memory is exhausted.
    virtual device_memory allocate(std::size_t bytes, memory_kind kind) = 0;
    /// The caller will use `needed` bytes.
    [[nodiscard]] virtual region locate(device_pointer p, std::uint64_t /*needed*/) const {
        return {nullptr, reinterpret_cast<std::uintptr_t>(p.value)};
    }
    /// Lets go of memory and kernels that are in use until the events are done, without waiting.
    virtual void release_after(std::vector<shared_event> const& /*events*/,
                               std::shared_ptr<void> const& /*resources*/) {}

    /// On CUDA, it may keep order with the default stream, as other libraries expect.
    virtual std::unique_ptr<queue> make_queue(bool follows_default_stream) = 0;
    /// A user's queue, for the commands of one call.
    virtual std::unique_ptr<queue> borrow_queue(void* /*native*/) {
        throw std::logic_error("this back end takes no queue by its handle");
    }
    virtual void wait_for(void* native_event) = 0;
    /// Waits for work that others have queued, where the back end can.
    virtual void finish_all() {}

    [[nodiscard]] source_language source_kind() const {
        return &language() == &opencl_dialect() ? source_language::opencl_c : source_language::cuda;
    }
};

/// A device of this machine that is not open yet.
struct listed_device {
    std::string name;
    std::string driver;
    device_properties properties;
    std::uint64_t cache_bytes; ///< Of the last level.
    /// Gives it a context, which on CUDA can also become the thread's current one.
    std::function<std::shared_ptr<device>(bool makes_current)> open;
};

} // namespace fftrig
