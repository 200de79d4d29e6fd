#pragma once

// All that touches Google Benchmark, which decides how often each starter of a race runs.

#include "bench/measure/race.hpp"
#include "harness/cases/sweep_case.hpp"

#include <string>
#include <vector>

namespace fftrig::bench {

/// One repetition. The times are means over its iterations.
struct sample {
    std::string starter;
    std::int64_t iterations;
    double device_s;
    double host_cpu_s;
};

/// The name under which Google Benchmark reports a library's run of a transform.
std::string benchmark_name(std::string const& library, any_transform const& transform);

/// The flag for that.
std::string one_execution_per_sample();

/// Hands Google Benchmark our defaults and then these flags. Throws `usage_error`.
void apply_benchmark_flags(std::vector<std::string> const& flags);
/// The same, for `run_interleaved`.
void apply_benchmark_flags_for_races(std::vector<std::string> flags);

std::string benchmark_filter();
double cpu_megahertz();

/// Runs the repetitions of all starters in a random order.
std::vector<sample> run_interleaved(race& r, any_transform const& transform,
                                    verify::announcer const& announce);

/// A case with the libraries that run it.
struct fixture {
    verify::sweep_case subject;
    std::vector<library> libraries;
};

/// Runs everything in this process, as any Google Benchmark program does, and leaves the output to
/// it. Returns the exit status.
int run_plainly(std::vector<fixture> const& fixtures, std::vector<library> const& libraries,
                verify::device_description const& dev, timing_mode mode);

} // namespace fftrig::bench
