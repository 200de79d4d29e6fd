#pragma once

#include <regex.h>

#include <string>

namespace fftrig::bench {

/// Selects names as `--benchmark_filter` does, so that a sweep can skip the rest before it starts.
class name_filter {
  public:
    /// Throws `usage_error`.
    explicit name_filter(std::string pattern);
    name_filter(name_filter const&) = delete;
    name_filter& operator=(name_filter const&) = delete;
    ~name_filter();

    [[nodiscard]] bool selects(std::string const& name) const;

  private:
    bool is_negative_;
    regex_t regex_{};
};

} // namespace fftrig::bench
