#pragma once

#include "cache/files.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace fftrig::bench {

/// Where a run writes, so that it shares its file with no other run and earlier results give way
/// only to whole ones. Failures are `usage_error`s.
class results_place {
  public:
    explicit results_place(std::string path);

    void write(std::string const& text) const;
    /// Writes for the last time, and lets other runs in. `shortfall` is empty if the results are
    /// whole.
    void finish(std::string const& text, std::string_view shortfall);

  private:
    std::string path_;
    std::string current_; ///< `path_` or, while that holds earlier results, a new file beside it.
    std::optional<file_lock> lock_;
};

} // namespace fftrig::bench
