#pragma once

#include "fftrig/shared_handle.hpp"

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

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

/// Keeps compiled kernels between plans. Derive from it for a policy of your own.
class jit_cache {
  public:
    virtual ~jit_cache() = default;

    /// An empty handle on a miss.
    [[nodiscard]] virtual shared_handle<module_handle_t> get(jit_cache_key const& key) const = 0;
    virtual void store(jit_cache_key const& key, shared_handle<module_handle_t> mod) = 0;
};

} // namespace fftrig
