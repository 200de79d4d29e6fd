#include "bench/measure/plan_time.hpp"

#include "harness/device/catalogue.hpp"
#include "planner/work_class.hpp"

#include <fftrig/layout.hpp>

#include <algorithm>
#include <chrono>

namespace fftrig::bench {
namespace {

constexpr std::size_t most_batch = 2 * max_small_batch;
constexpr std::size_t most_points = std::size_t{1} << 20;

// The cached time is the median of this many plans, or of as many as fit the seconds.
constexpr std::size_t cached_samples = 5;
constexpr double cached_seconds = 0.05;

/// Drivers put work off until the first launch, so the time runs to the first result, less what a
/// warm execution takes.
plan_sample time_plan(library const& l, problem p, std::unique_ptr<contender>& plan) {
    plan_profile profile;
    p.profile = &profile;
    auto const run = [&] {
        plan->execute();
        p.device.finish();
    };
    double const planning = seconds_for([&] { plan = l.plan(p); });
    double const first = seconds_for(run);
    double const put_off = std::max(0.0, first - seconds_for(run));
    return {planning + put_off, put_off, profile};
}

verify::buffer zeros(verify::device& dev, std::size_t bytes) {
    verify::buffer b = dev.allocate(bytes);
    dev.fill(b, 0);
    dev.finish();
    return b;
}

} // namespace

double seconds_for(std::function<void()> const& work) {
    auto const start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

any_transform with_small_batch(any_transform const& transform, device_type device) {
    auto const& p = transform.get();
    std::size_t const fitting =
        most_points / std::max<u64>(p.axes.front().length * p.middle_points(), 1);
    return with_batch_count(
        p, std::min(p.batch_count(),
                    std::max(std::min(fitting, most_batch), least_batch_of_class(p, device))));
}

std::map<std::string, std::optional<std::string>> cold_environment() {
    return {{"CUDA_CACHE_DISABLE", "1"},
            {"POCL_KERNEL_CACHE", "0"},
            {"NEO_CACHE_PERSISTENT", "0"},
            {"CLFFT_CACHE_PATH", std::nullopt},
            {"FFTRIG_CACHE_DIR", std::nullopt},
            {"FFTRIG_CACHE_READ_ONLY", std::nullopt},
            {"FFTRIG_JIT", std::nullopt},
            {"FFTRIG_RECORD", std::nullopt},
            {"FFTRIG_CACHE", "off"}};
}

plan_probe::plan_probe(std::string const& device_id) : device_(verify::open_device(device_id)) {}

plan_probe::plan_probe(std::string const& device_id, any_transform const& transform)
    : plan_probe(device_id) {
    aim_at(transform);
}

void plan_probe::aim_at(any_transform const& transform) {
    first_.reset();
    auto const& p = transform.get();
    verify::buffer const input = zeros(*device_, verify::buffer_bytes(p, side::in));
    verify::buffer const output = p.placement == placement::in_place
                                      ? input
                                      : zeros(*device_, verify::buffer_bytes(p, side::out));
    verify::buffer const filter =
        p.has_filter() ? zeros(*device_, verify::filter_bytes(p)) : verify::buffer();
    problem_.emplace(problem{*device_, transform, input, output, filter, &cache_});
}

plan_sample plan_probe::time_first(library const& l) {
    l.load();
    return time_plan(l, problem_.value(), first_);
}

std::vector<plan_sample> plan_probe::time_again(library const& l) {
    std::vector<plan_sample> samples;
    for (double total = 0; samples.size() < cached_samples && total < cached_seconds;) {
        std::unique_ptr<contender> again;
        samples.push_back(time_plan(l, problem_.value(), again));
        total += samples.back().seconds;
    }
    return samples;
}

plan_times plan_probe::measure(library const& l) {
    double const cold = time_first(l).seconds;
    std::vector<plan_sample> cached = time_again(l);
    std::sort(cached.begin(), cached.end(),
              [](auto const& a, auto const& b) { return a.seconds < b.seconds; });
    return {cold, cached[cached.size() / 2].seconds};
}

} // namespace fftrig::bench
