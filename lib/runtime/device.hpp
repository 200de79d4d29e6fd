#pragma once

#include "codegen/dialect.hpp"
#include "fftrig/device_info.hpp"
#include "fftrig/jit_cache.hpp"
#include "fftrig/module_format.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace fftrig {

/// A device address, or a buffer object on back ends that have them.
struct device_pointer {
    void* value = nullptr;
    bool is_buffer_object = false;

    bool operator==(device_pointer const&) const = default;
};

using device_memory = shared_handle<device_pointer>;

/// The back end's own kernel object.
using kernel_handle = shared_handle<void*>;

struct kernel_arguments {
    device_pointer in;
    device_pointer out;
    device_pointer between;
    device_pointer counters;
    device_pointer tables;
    device_pointer chirps;
    device_pointer user;
    std::uint64_t in_offset;
    std::uint64_t out_offset;
    std::uint64_t between_offset;
    std::uint64_t batch_count;
};

/// The geometry and the arguments of a kernel that the generator did not write.
struct custom_launch {
    using argument = std::variant<device_pointer, std::uint32_t, std::uint64_t, float, double>;

    std::array<std::uint64_t, 3> grid; ///< In groups.
    std::array<std::uint64_t, 3> block;
    std::vector<argument> arguments;
};

struct launch {
    void* kernel;
    std::uint64_t groups;
    std::uint64_t threads;
    std::uint64_t local_bytes;
    kernel_arguments arguments;
    /// If set, it stands in for `groups`, `threads` and `arguments`. Back ends need not know, as
    /// they use the functions below.
    custom_launch const* custom = nullptr;

    [[nodiscard]] std::array<std::uint64_t, 3> grid() const {
        return custom != nullptr ? custom->grid : std::array<std::uint64_t, 3>{groups, 1, 1};
    }
    [[nodiscard]] std::array<std::uint64_t, 3> block() const {
        return custom != nullptr ? custom->block : std::array<std::uint64_t, 3>{threads, 1, 1};
    }

    /// Visits a `device_pointer` or a number for each of the kernel's parameters, in order. The
    /// references last as long as the launch.
    template <typename Visitor>
    void for_each_argument(Visitor&& visit) const {
        if (custom != nullptr) {
            for (custom_launch::argument const& argument : custom->arguments) {
                std::visit(visit, argument);
            }
            return;
        }
        auto const& [a, b, c, d, e, f, g, h, i, j, k] = arguments;
        [&](auto const&... each) { (visit(each), ...); }(a, b, c, d, e, f, g, h, i, j, k);
    }
};

inline constexpr std::size_t max_kernel_arguments = 32;

/// A generated kernel. If it has one thread, a launch with all arguments zero leaves it idle.
struct generated_kernel {
    std::string name;
    std::uint64_t threads;
};

struct device_properties {
    device_info info;
    std::uint64_t device_id;
    std::uint64_t context_id;
    std::uint64_t memory_bytes;
    std::uint64_t max_allocation_bytes;
    bool has_double;
    /// How much data each compute unit must have under way to saturate memory. It is 0 where that
    /// is unknown, or where a launch cannot choose its local memory.
    std::uint64_t saturating_bytes = 0;
};

/// All that a plan asks of a back end. It knows nothing of transforms.
class device {
  public:
    virtual ~device() = default;

    [[nodiscard]] virtual device_properties const& properties() const = 0;
    [[nodiscard]] virtual dialect const& language() const = 0;

    virtual shared_handle<module_handle_t> build(std::string const& source) = 0;

    /// Equal for devices that can load each other's native binaries, such as `sm_90`.
    [[nodiscard]] virtual std::string architecture() const = 0;
    /// The versions of the compiler and the driver. Asking must not load the compiler.
    [[nodiscard]] virtual std::string toolchain() const = 0;
    /// A native binary, in which nothing of `kernels` is left to compile at the first launch.
    virtual std::vector<std::uint8_t> build_binary(std::string const& source,
                                                   std::span<generated_kernel const> kernels) = 0;
    /// Throws a `std::runtime_error` if the driver refuses the binary.
    virtual shared_handle<module_handle_t> load(std::span<std::uint8_t const> binary,
                                                module_format format) = 0;
    /// False for a module of another context, where the back end can tell.
    [[nodiscard]] virtual bool can_run(module_handle_t /*mod*/) const { return true; }

    /// The kernel keeps the module alive.
    virtual kernel_handle find_kernel(shared_handle<module_handle_t> const& mod,
                                      std::string const& name, std::uint64_t local_bytes) = 0;

    /// Empty if the device's memory is exhausted. The memory may be released while work that uses
    /// it is still queued.
    virtual device_memory allocate(std::size_t bytes) = 0;
    /// These two are complete when they return, and do not wait for the user's queue.
    virtual void upload(device_pointer to, std::span<std::byte const> bytes) = 0;
    virtual void run_now(launch const& work) = 0;
};

} // namespace fftrig
