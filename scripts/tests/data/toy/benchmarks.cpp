// A Google Benchmark project that has nothing to do with FFTs. It reports the costs that its
// commits set, and does not measure them, so that no test depends on a clock.
#include <benchmark/benchmark.h>

extern double const sort_cost;
extern double const error;

namespace {

void report(benchmark::State& state, double seconds) {
    if (seconds < 0) {
        state.SkipWithError("a negative cost");
    }
    for ([[maybe_unused]] auto const iteration : state) {
        state.SetIterationTime(seconds);
    }
    state.counters["rel_l2_error"] = error;
}

void add(char const* name, double seconds) {
    benchmark::RegisterBenchmark(name, report, seconds)->UseManualTime()->Iterations(1);
}

} // namespace

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    add("sort<int>/(a|b)*[8] $HOME 'x'", 1e-3 * sort_cost);
    add("hash", 2e-3);
    add("parse", 3e-3);
    benchmark::RunSpecifiedBenchmarks();
}
