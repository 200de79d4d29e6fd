#pragma once

#include "fftrig/cache_counts.hpp"
#include "fftrig/configuration.hpp"
#include "fftrig/jit_cache.hpp"
#include "fftrig/source_language.hpp"

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <variant>
#include <vector>

namespace fftrig {

/// The pointers of an execution. `user` is that of `set_user_data`.
enum class plan_pointer { in, out, user };

/// What a kernel is given for one of its parameters.
using kernel_parameter = std::variant<plan_pointer, std::uint32_t, std::uint64_t, float, double>;

/// A hand-written kernel that does a whole transform in one launch.
struct kernel_override {
    source_language language;
    std::string source;
    std::string kernel_name; ///< In CUDA, declare it `extern "C"`.
    std::vector<kernel_parameter> parameters;
    std::array<std::size_t, 3> grid = {1, 1, 1}; ///< In work groups, for both languages.
    std::array<std::size_t, 3> block = {1, 1, 1};
    std::size_t shared_bytes = 0; ///< CUDA's dynamic shared memory.
};

/// Kernels that plans run in place of generated ones. There is one for each language and
/// descriptor, which takes in the shape with K, the strides, the types and the placement. Plans
/// with callbacks or scaling never use one. Threads may share the store; changes affect later plans
/// only.
class override_store : public jit_cache {
  public:
    /// Replaces any earlier entry. Placement `either` means in place if the strides allow it, as in
    /// the descriptor. Throws `bad_configuration`.
    void register_kernel(configuration const& cfg, kernel_override kernel);

    /// A disabled store keeps its entries, and plans do not see them.
    void enable() { enabled_ = true; }
    void disable() { enabled_ = false; }
    [[nodiscard]] bool is_enabled() const { return enabled_; }

    [[nodiscard]] std::size_t size() const;
    void clear();
    /// Those with a kernel in this language, sorted.
    [[nodiscard]] std::vector<std::string> descriptors(source_language language) const;

    /// The text format of docs/caching.md. `load` adds to the store, all of the file or none. Both
    /// throw a `std::runtime_error` that names the place and the cause.
    void save(std::string const& path) const;
    void load(std::string const& path);

    [[nodiscard]] shared_handle<module_handle_t> get(jit_cache_key const& /*key*/) const override {
        return {};
    }
    void store(jit_cache_key const& /*key*/, shared_handle<module_handle_t> /*mod*/) override {}
    [[nodiscard]] std::shared_ptr<kernel_override const>
    find_override(std::string const& descriptor, source_language language) const override;

    [[nodiscard]] cache_counts counts() const { return counter_.read(); }

  private:
    mutable std::mutex mutex_;
    std::map<std::pair<std::string, source_language>, std::shared_ptr<kernel_override const>>
        entries_;
    std::atomic<bool> enabled_ = true;
    mutable detail::cache_counter counter_;
};

} // namespace fftrig
