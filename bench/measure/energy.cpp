#include "bench/measure/energy.hpp"

namespace fftrig::bench {
namespace {

constexpr int warm_up_steps = 2; // The first ones hold time from before the load.
constexpr int measured_steps = 8;
constexpr int most_runs_per_step = 200;

} // namespace

std::optional<double> joules_per_execution(std::function<std::optional<double>()> const& counter,
                                           std::function<std::size_t()> const& run) {
    std::optional<double> reading = counter();
    std::size_t executions = 0;
    // Counting from one step of the counter to another keeps its coarseness out of the result.
    auto const run_for = [&](int steps) {
        for (int step = 0; step < steps && reading; ++step) {
            double const last = *reading;
            for (int runs = 0; reading == last; ++runs) {
                executions += run();
                reading = runs < most_runs_per_step ? counter() : std::nullopt;
            }
        }
        return reading;
    };
    auto const start = run_for(warm_up_steps);
    executions = 0;
    auto const end = run_for(measured_steps);
    if (!start || !end) {
        return std::nullopt;
    }
    return (*end - *start) / static_cast<double>(executions);
}

} // namespace fftrig::bench
