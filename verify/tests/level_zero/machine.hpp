#pragma once

#include "harness/device/device.hpp"
#include "verify/tests/level_zero/timeline.hpp"

#include <fftrig/cl/error.hpp>
#include <fftrig/ze/error.hpp>

#include <array>
#include <mutex>
#include <span>

// The API leaves these types to the driver.
struct _ze_context_handle_t {};

struct _ze_module_handle_t {
    ze_context_handle_t context;
    fftrig::shared_handle<cl_program> program;
    std::vector<std::string> kernel_names;
};

struct _ze_kernel_handle_t {
    struct argument {
        std::size_t size;
        std::vector<char> bytes; ///< None for local memory.
    };

    ze_context_handle_t context;
    fftrig::shared_handle<cl_kernel> kernel;
    std::map<std::uint32_t, argument> arguments = {};
    std::array<std::size_t, 3> group = {};
};

namespace fftrig::test_driver {

/// The driver's one device: an OpenCL processor, whose shared virtual memory stands in for USM.
class machine {
  public:
    static machine& instance();

    /// Throws `ze::error` with the result that the driver should return.
    _ze_module_handle_t load(ze_context_handle_t context, ze_module_desc_t const& input);

    void* allocate(ze_context_handle_t context, std::size_t bytes);
    void release(void* memory);
    /// The start of the allocation that holds the address, or null. Refuses another context's.
    void const* allocation_of(ze_context_handle_t context, void const* address) const;

    [[nodiscard]] std::size_t size_of(void const* start) const {
        return allocations_.at(static_cast<char const*>(start)).bytes;
    }

    /// Copies the kernel's arguments as they are now.
    void describe_launch(command& c, ze_kernel_handle_t kernel, ze_group_count_t groups);
    /// Ends the process if a command that has not run needs the object: destructors ignore results.
    void require_unused(void const* object, char const* name) const;

    verify::device processor;
    test_driver::timeline timeline;
    std::uint64_t commands_run = 0;
    std::mutex mutex;

  private:
    struct allocation {
        ze_context_handle_t context;
        std::size_t bytes;
    };

    machine();

    std::map<char const*, allocation, std::greater<>> allocations_;
};

} // namespace fftrig::test_driver
