#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

// Files that other processes may be using at the same moment.
namespace fftrig {

/// Empty unless it is a regular file that can be read, of at most `most_bytes`.
std::vector<std::uint8_t> read_file(std::filesystem::path const& path, std::uint64_t most_bytes);

/// Readers see the old file or the new one, however the writer ends. The draft's name is the
/// file's, `.draft` and a number. Throws `std::system_error`.
void replace_file(std::filesystem::path const& path, std::span<std::uint8_t const> bytes);

/// One try, without waiting, for the sole right to replace a file. It excludes threads as well as
/// processes, and ends with its process.
class file_lock {
  public:
    /// The lock file is removed at the end, so beside a user's file its name must be ours alone.
    explicit file_lock(std::filesystem::path const& subject, char const* suffix = ".fftrig-lock");
    file_lock(file_lock const&) = delete;
    file_lock& operator=(file_lock const&) = delete;
    ~file_lock();

    /// Neither is true where the folder cannot be written, or its file system has no locks.
    [[nodiscard]] bool is_held() const { return descriptor_ >= 0; }
    [[nodiscard]] bool is_busy() const { return busy_; }

  private:
    std::filesystem::path path_;
    int descriptor_ = -1;
    bool busy_ = false;
};

} // namespace fftrig
