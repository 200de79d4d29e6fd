#pragma once

#include "codegen/dialect.hpp"
#include "fftrig/device_info.hpp"
#include "fftrig/jit_cache.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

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

struct launch {
    void* kernel;
    std::uint64_t groups;
    std::uint64_t threads;
    std::uint64_t local_bytes;
    kernel_arguments arguments;
};

struct device_properties {
    device_info info;
    std::uint64_t device_id;
    std::uint64_t context_id;
    std::uint64_t memory_bytes;
    std::uint64_t max_allocation_bytes;

    bool has_double;
};

/// All that a plan asks of a back end. It knows nothing of transforms.
class device {
  public:
    virtual ~device() = default;

    [[nodiscard]] virtual device_properties const& properties() const = 0;
    [[nodiscard]] virtual dialect const& language() const = 0;

    virtual shared_handle<module_handle_t> build(std::string const& source) = 0;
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
