#pragma once

// Inline, because CLI11 is slow to compile and each program needs it in one file anyway.

#include "harness/cases/suite.hpp"
#include "harness/cases/words.hpp"
#include "harness/flags/sweep_options.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fftrig::verify {

/// CLI11's own range check lets a negative number wrap round.
inline CLI::Validator whole_number(std::uint64_t least, std::uint64_t most) {
    return {[=](std::string& text) {
                auto const value = parse_count(text);
                if (!value || *value < least || *value > most) {
                    return in_quotes(text) + " is not a whole number from " +
                           std::to_string(least) + " to " + std::to_string(most);
                }
                text = std::to_string(*value); // A leading zero would be read as octal.
                return std::string();
            },
            ""};
}

/// Takes one argument with commas each time, so that descriptors may follow it.
inline CLI::Option* add_list(CLI::App& app, std::string const& name,
                             std::vector<std::string>& items, std::string const& help) {
    return app.add_option(name, items, help)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("LIST");
}

inline void add_device_flag(CLI::App& app, std::string& id) {
    app.add_option("--device", id, "As `fftrig devices` lists them; by default the best")
        ->type_name("D");
}

/// It sets FFTRIG_TUNING, which reaches the library in worker processes too.
inline void add_tuning_flag(CLI::App& app) {
    app.add_option_function<std::string>(
           "--tuning", [](std::string const& path) { setenv("FFTRIG_TUNING", path.c_str(), 1); },
           "Schedules from `fftrig tune`; by default FFTRIG_TUNING")
        ->check(CLI::ExistingFile.description(""))
        ->type_name("FILE");
}

inline void add_selection_flags(CLI::App& app, selection& s,
                                std::vector<std::string> const& default_batches) {
    s.grid.batches = default_batches;
    app.add_option("descriptor", s.descriptors, "Transforms, such as 'scfo64*1000'")->type_name("");
    app.add_option("--suite", s.suites, "A file, or one of " + built_in_suite_names())
        ->allow_extra_args(false)
        ->type_name("S");

    auto* const sizes = add_list(app, "--sizes", s.grid.sizes,
                                 "A grid: 64, 32x32, 16.64 (M = 16), 1..1024, 8..64:8, 2..4096:x2");
    auto const add_axis = [&](char const* name, auto& items, std::string const& help) {
        add_list(app, name, items, fmt::format("{} (default {})", help, fmt::join(items, ",")))
            ->needs(sizes);
    };
    add_axis("--batches", s.grid.batches, "Counts, ranges, or the input's size such as 64MiB");
    add_axis("--types", s.grid.types, "c2c, r2c, c2r, dct1 to dct4, dst1 to dst4");
    add_axis("--precisions", s.grid.precisions, "single, double");
    add_axis("--directions", s.grid.directions, "For c2c: forward, backward");
    add_axis("--placements", s.grid.placements, "out, in");

    auto* const random =
        app.add_option("--random", s.random.count, "Random shapes, types and strides")
            ->transform(whole_number(1, most_cases))
            ->type_name("COUNT");
    app.add_option("--seed", s.random.seed, "The seed of --random (default 1)")
        ->transform(whole_number(0, UINT64_MAX))
        ->needs(random)
        ->type_name("S");
    app.add_option("--max-points", s.random.max_points,
                   "The most points of a random case, batch included (default 1048576)")
        ->transform(whole_number(1, std::uint64_t{1} << 32))
        ->needs(random)
        ->type_name("P");
    app.add_flag("--all-kinds", s.random.of_all_kinds,
                 "Draws any axes, DCT and DST, storage types, padding and convolutions too")
        ->needs(random);
}

inline void add_overrides_flag(CLI::App& app, sweep_options& options) {
    app.add_option("--overrides", options.overrides,
                   "Hand-written kernels; their transforms join the sweep")
        ->type_name("FILE");
}

inline void add_sweep_flags(CLI::App& app, sweep_options& options,
                            std::vector<std::string> const& default_batches) {
    add_selection_flags(app, options.cases, default_batches);
    add_tuning_flag(app);
    add_device_flag(app, options.device);
    app.add_option("--jobs", options.jobs, "Worker processes at once; by default to suit the cores")
        ->transform(whole_number(1, 256))
        ->type_name("N");
    app.add_option("--timeout", options.timeout_s, "A longer step is a hang (default 300)")
        ->transform(whole_number(1, 1'000'000))
        ->type_name("SECONDS");
}

} // namespace fftrig::verify
