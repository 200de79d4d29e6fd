#pragma once

#include "bench/plan_study/options.hpp"
#include "bench/sweep/shard.hpp"
#include "harness/flags/sweep_options.hpp"

#include <string>
#include <variant>
#include <vector>

namespace fftrig::bench {

struct command_line {
    verify::sweep_options sweep;
    std::vector<std::string> libraries;
    std::string results; ///< Empty for a plain Google Benchmark run.
    bool no_plan_time = false;
    bool no_ceilings = false;
    bool energy = false;
    bool lists_names = false;
    std::size_t retries = 2;
    timing_mode mode;
    std::optional<shard> part;
    std::vector<std::string> benchmark_flags;
};

/// The options or, after it has printed help or an error, the exit status.
std::variant<command_line, int> parse_command_line(int argc, char** argv);

/// The same for the arguments of `plan-time`, of which that word is the first.
std::variant<plan_study_options, int> parse_plan_study(int argc, char** argv);

} // namespace fftrig::bench
