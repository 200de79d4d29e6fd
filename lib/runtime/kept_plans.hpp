#pragma once

#include "runtime/queue.hpp"

#include <map>
#include <mutex>

namespace fftrig {

/// Plans that stay for good, so that their graphs need not say when they end. A CUDA graph that
/// does takes 2 microseconds longer at each launch, which only small plans notice.
class kept_plans {
  public:
    static constexpr std::uint64_t most_bytes_of_a_plan = std::uint64_t{16} << 20;
    static constexpr std::uint64_t most_bytes = std::uint64_t{64} << 20;

    /// Keeps the plan and one more of its work areas, unless that would exceed a limit. Threads may
    /// call it at once.
    bool keep(used_memory const& used);

  private:
    std::mutex mutex_;
    std::map<std::shared_ptr<void const>, std::uint64_t> bytes_by_plan_;
    std::uint64_t bytes_ = 0;
};

} // namespace fftrig
