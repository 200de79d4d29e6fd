#pragma once

#include "bench/adapters/library.hpp"

#include <map>
#include <optional>
#include <string>

namespace fftrig::bench {

struct plan_times {
    double cold_s;   ///< The first plan of the process.
    double cached_s; ///< The same plan, made again.
};

/// The transform with a small batch, so that executing it takes little of the plan time.
configuration with_small_batch(configuration cfg);

/// The changes to a process's environment that turn off all caches of compiled kernels.
std::map<std::string, std::optional<std::string>> cold_environment();

/// Times one library's planning. The process must have done nothing else, and have the
/// `cold_environment`.
class plan_probe {
  public:
    /// Creates the context and the buffers, which are not part of the plan time.
    plan_probe(std::string const& device_id, configuration const& cfg);

    [[nodiscard]] verify::device const& dev() const { return *device_; }
    plan_times measure(library const& l);

  private:
    std::unique_ptr<verify::device> device_;
    problem problem_;
};

} // namespace fftrig::bench
