#pragma once

#include "fftrig/cache_counts.hpp"
#include "fftrig/jit_cache.hpp"

#include <cstdint>
#include <ctime>
#include <string>
#include <vector>

namespace fftrig {

struct disk_cache_options {
    /// Beyond it, the entries that have gone unused for longest are removed.
    std::uint64_t size_limit = std::uint64_t{512} << 20;
    /// Takes no locks and writes nothing, not even times of use.
    bool read_only = false;
    /// Looks for entries to remove only about once in each 64th of the limit that is written, since
    /// listing a full folder can take longer than compiling.
    bool evicts_rarely = false;

    /// The defaults, with the limit of FFTRIG_CACHE_SIZE. Throws `bad_configuration`.
    static disk_cache_options from_environment();
};

struct disk_entry {
    std::string path;
    std::uint64_t bytes;
    std::time_t last_used;
    bool is_intact;
    binary_key key; ///< Empty unless it is intact.
};

/// Keeps kernels' binaries in a folder that any number of threads and processes may share. Whatever
/// is wrong with the folder or an entry makes a miss. It keeps no modules, so put a `jit_cache_all`
/// ahead of it if plans repeat.
class disk_cache : public jit_cache {
  public:
    /// `fftrig` in XDG_CACHE_HOME, or else in ~/.cache. Empty if there is no home.
    static std::string default_folder();
    /// In it, where plans keep what saves a later process from planning.
    static constexpr char const* launches_subfolder = "launches";

    /// The folder is made at the first miss.
    explicit disk_cache(std::string folder, disk_cache_options const& options = {});

    [[nodiscard]] shared_handle<module_handle_t> get(jit_cache_key const& /*key*/) const override {
        return {};
    }
    void store(jit_cache_key const& /*key*/, shared_handle<module_handle_t> /*mod*/) override {}
    /// If another thread or process is compiling the kernel, this waits for it, up to a minute.
    [[nodiscard]] binary_lookup find_binary(binary_key const& key, bool may_wait) override;
    [[nodiscard]] std::string explain_miss(jit_cache_key const& key) const override;

    /// Reads and checks every entry. The one that was used last comes first.
    [[nodiscard]] std::vector<disk_entry> entries() const;
    /// Removes the cache's own files and no others. Returns how many entries there were. Throws
    /// `std::system_error`.
    std::size_t clear();

    [[nodiscard]] std::string const& folder() const { return folder_; }
    [[nodiscard]] cache_counts counts() const { return counter_.read(); }

  private:
    void keep(binary_key const& key, std::vector<std::uint8_t> const& binary);

    std::string folder_;
    disk_cache_options options_;
    detail::cache_counter counter_;
};

} // namespace fftrig
