#pragma once

#include "bench/libraries/library.hpp"

#include <fftrig/jit_cache_all.hpp>

#include <map>
#include <optional>
#include <string>

namespace fftrig::bench {

struct plan_times {
    double cold_s;   ///< The first plan of the process.
    double cached_s; ///< The same plan, made again.
};

struct plan_sample {
    double seconds;
    double first_launch_s; ///< The part by which the first execution outlasted a warm one.
    plan_profile profile;  ///< The other parts, for fftrig.
};

double seconds_for(std::function<void()> const& work);

/// The transform with a small batch of the same class, so that executing it takes little of the
/// plan time.
any_transform with_small_batch(any_transform const& transform, device_type device);

/// The changes to a process's environment that turn off all caches of compiled kernels.
std::map<std::string, std::optional<std::string>> cold_environment();

/// Times one library's planning. The process must have done nothing else, and have the
/// `cold_environment`.
class plan_probe {
  public:
    /// The context and the buffers are not part of the plan time.
    explicit plan_probe(std::string const& device_id);
    plan_probe(std::string const& device_id, any_transform const& transform);
    void aim_at(any_transform const& transform);

    [[nodiscard]] verify::device& dev() const { return *device_; }
    plan_sample time_first(library const& l);
    /// After `time_first`.
    std::vector<plan_sample> time_again(library const& l);
    plan_times measure(library const& l);

  private:
    std::unique_ptr<verify::device> device_;
    jit_cache_all cache_;
    std::optional<problem> problem_;
    std::unique_ptr<contender> first_; ///< Kept, or a peer might unload its kernels.
};

} // namespace fftrig::bench
