#include "bench/measure/plan_time.hpp"

#include "verify/check/trial.hpp"
#include "verify/device/catalogue.hpp"

#include <fftrig/jit_cache_all.hpp>
#include <fftrig/layout.hpp>

#include <algorithm>
#include <chrono>

namespace fftrig::bench {
namespace {

constexpr std::size_t most_batch = 16;
constexpr std::size_t most_points = std::size_t{1} << 20;

// The cached time is the median of this many plans, or of as many as fit the seconds.
constexpr std::size_t cached_samples = 5;
constexpr double cached_seconds = 0.05;

double seconds_for(std::function<void()> const& work) {
    auto const start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Drivers put work off until the first launch, so the time runs to the first result, less what a
/// warm execution takes.
double time_plan(library const& l, problem const& p, std::unique_ptr<contender>& plan) {
    auto const run = [&] {
        plan->execute();
        p.device.finish();
    };
    double const planning = seconds_for([&] { plan = l.plan(p); });
    double const first = seconds_for(run);
    return planning + std::max(0.0, first - seconds_for(run));
}

verify::buffer zeros(verify::device& dev, std::size_t bytes) {
    verify::buffer b = dev.allocate(bytes);
    dev.fill(b, 0);
    dev.finish();
    return b;
}

} // namespace

configuration with_small_batch(configuration cfg) {
    std::size_t const fitting = most_points / (cfg.shape[0] * points_per_transform(cfg));
    std::size_t& k = cfg.shape[cfg.dim + 1];
    k = std::min(k, std::clamp<std::size_t>(fitting, 1, most_batch));
    return cfg;
}

std::map<std::string, std::optional<std::string>> cold_environment() {
    return {{"CUDA_CACHE_DISABLE", "1"},        {"POCL_KERNEL_CACHE", "0"},
            {"NEO_CACHE_PERSISTENT", "0"},      {"CLFFT_CACHE_PATH", std::nullopt},
            {"FFTRIG_CACHE_DIR", std::nullopt}, {"FFTRIG_CACHE_READ_ONLY", std::nullopt},
            {"FFTRIG_JIT", std::nullopt},       {"FFTRIG_RECORD", std::nullopt}};
}

plan_probe::plan_probe(std::string const& device_id, configuration const& cfg)
    : device_(verify::open_device(device_id)),
      problem_{*device_, cfg, zeros(*device_, verify::input_buffer_bytes(cfg)), {}} {
    problem_.output = cfg.placement == placement::in_place
                          ? problem_.input
                          : zeros(*device_, output_layout(cfg).span_bytes());
}

plan_times plan_probe::measure(library const& l) {
    jit_cache_all cache;
    problem p = problem_;
    p.cache = &cache;

    std::unique_ptr<contender> first; // Kept, or a peer might unload its kernels.
    double const cold = time_plan(l, p, first);

    std::vector<double> cached;
    for (double total = 0; cached.size() < cached_samples && total < cached_seconds;) {
        std::unique_ptr<contender> again;
        cached.push_back(time_plan(l, p, again));
        total += cached.back();
    }
    std::sort(cached.begin(), cached.end());
    return {cold, cached[cached.size() / 2]};
}

} // namespace fftrig::bench
