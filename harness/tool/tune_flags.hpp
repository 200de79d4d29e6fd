#pragma once

// Inline, because CLI11 is slow to compile and the program needs it in one file anyway.

#include "harness/flags/sweep_flags.hpp"
#include "harness/tool/tune.hpp"

namespace fftrig::verify {

inline CLI::App* add_tune(CLI::App& app, tune_options& options) {
    auto* const verb =
        app.add_subcommand("tune", "Search for faster schedules; run it again to go on");
    add_selection_flags(*verb, options.cases, {"64MiB"});
    add_device_flag(*verb, options.device);
    verb->add_option("--out", options.out, "The tuning file, which is created or updated")
        ->type_name("FILE")
        ->required();
    verb->add_option("--budget", options.budget_s, "For all transforms together (default 60)")
        ->transform(whole_number(1, 100'000'000))
        ->type_name("SECONDS");
    verb->add_option("--candidates", options.candidates, "The most new ones for each transform")
        ->transform(whole_number(0, UINT32_MAX))
        ->type_name("N");
    verb->add_option("--strategy", options.strategy, "By default local")
        ->transform(CLI::IsMember({"local", "random", "exhaustive"}, CLI::ignore_case));
    verb->add_option("--search-seed", options.seed, "By default 1")
        ->transform(whole_number(0, UINT32_MAX))
        ->type_name("S");
    verb->add_option("--jobs", options.jobs,
                     "Candidates that compile at once; by default one a core")
        ->transform(whole_number(1, 256))
        ->type_name("N");
    verb->add_option("--timeout", options.timeout_s, "A longer candidate is a hang (default 300)")
        ->transform(whole_number(1, 1'000'000))
        ->type_name("SECONDS");
    verb->add_option("--merge", options.merge, "Join these tuning files into --out, without tuning")
        ->excludes("descriptor", "--suite", "--sizes", "--random")
        ->type_name("FILE");
    return verb;
}

} // namespace fftrig::verify
