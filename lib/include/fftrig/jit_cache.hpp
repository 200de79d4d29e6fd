#pragma once

#include "fftrig/shared_handle.hpp"
#include "fftrig/source_language.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <vector>

namespace fftrig {

/// The back end's own module: a `cl_program` or a `CUmodule`.
using module_handle_t = std::uintptr_t;

struct jit_cache_key {
    /// A function of everything that changes the kernel's code.
    std::string kernel_name;
    std::uint64_t device_id = std::numeric_limits<std::uint64_t>::max();
    /// A loaded module runs only in the context that loaded it.
    std::uint64_t context_id = 0;

    bool operator==(jit_cache_key const& other) const;
};

struct jit_cache_key_hash {
    std::size_t operator()(jit_cache_key const& key) const noexcept;
};

/// Names a kernel's binary, which unlike a module means the same in every process.
struct binary_key {
    std::string kernel_name;
    std::string platform;        ///< The architecture, the compiler and the driver.
    std::string descriptor = {}; ///< The transform that asks. It is for listings, not for matching.
};

struct binary_lookup {
    std::vector<std::uint8_t> binary = {}; ///< Empty on a miss.
    /// Set if the cache would take a new binary. After a miss, others who want the same one may
    /// wait until this function is destroyed.
    std::function<void(std::vector<std::uint8_t> const&)> keep = {};
};

struct kernel_override;

/// Keeps compiled kernels between plans. For a policy of your own, derive from it and write `get`
/// and `store`; the rest is optional. A plan asks for an override, then a module, then a binary.
class jit_cache {
  public:
    virtual ~jit_cache() = default;

    /// An empty handle on a miss.
    [[nodiscard]] virtual shared_handle<module_handle_t> get(jit_cache_key const& key) const = 0;
    virtual void store(jit_cache_key const& key, shared_handle<module_handle_t> mod) = 0;

    /// Without `may_wait` the caller is being waited for itself, and must not be made to wait.
    [[nodiscard]] virtual binary_lookup find_binary(binary_key const& key, bool may_wait);

    /// Schedules and tables, whose types are the library's business. Null on a miss.
    [[nodiscard]] virtual std::shared_ptr<void const> get_part(jit_cache_key const& key) const;
    virtual void store_part(jit_cache_key const& key, std::shared_ptr<void const> const& part);

    [[nodiscard]] virtual std::shared_ptr<kernel_override const>
    find_override(std::string const& descriptor, source_language language) const;

    /// Why the kernel is not here, for the messages of FFTRIG_JIT. It may be empty.
    [[nodiscard]] virtual std::string explain_miss(jit_cache_key const& key) const;
};

} // namespace fftrig
