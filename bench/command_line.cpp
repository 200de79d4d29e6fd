#include "bench/command_line.hpp"

#include "harness/flags/sweep_flags.hpp"
#include "harness/usage_error.hpp"

#include <algorithm>
#include <span>

namespace fftrig::bench {
namespace {

constexpr char const* footer = R"(Google Benchmark's own flags work too, such as:
  --benchmark_filter=REGEX    Only names that match, such as fftrig/scfo64
  --benchmark_repetitions=N   Samples of each benchmark (default 9)
  --benchmark_min_time=T      The least length of a sample (default 0.005 seconds)
  --benchmark_list_tests      Print the names and run nothing)";

constexpr char const* library_help =
    "fftrig, fftw, cufft, vkfft, clfft (by default, those that suit the device); numpy, scipy, "
    "ducc0, mkl, torch, cupy; or NAME=PATH for a plug-in (.so or .py), a libcufft or a libfftw3";

bool asks_for_list(std::string const& flag) {
    constexpr std::string_view name = "--benchmark_list_tests";
    if (!flag.starts_with(name)) {
        return false;
    }
    std::string const value = lower_case(flag.substr(name.size()));
    auto const no = {"=0", "=f", "=n", "=false", "=no", "=off"};
    return std::find(no.begin(), no.end(), value) == no.end();
}

} // namespace

std::variant<command_line, int> parse_command_line(int argc, char** argv) {
    command_line c;
    CLI::App app("Verifies and times transforms, beside other libraries.", "fftrig run");
    app.footer(footer);
    app.set_version_flag("--version", "fftrig " FFTRIG_VERSION);
    verify::add_sweep_flags(app, c.sweep, {"128MiB"});
    verify::add_overrides_flag(app, c.sweep);
    verify::add_list(app, "--library", c.libraries, library_help);
    app.add_option("--results", c.results, "Run in worker processes, and keep this file current")
        ->type_name("FILE");
    app.add_flag("--no-plan-time", c.no_plan_time, "Skip the cold and cached plan times");
    app.add_flag("--no-ceilings", c.no_ceilings, "Skip the peak arithmetic rate, for the roofline");
    app.add_flag("--energy", c.energy, "Measure energy with NVML, for a second in each case");
    app.add_option("--retries", c.retries, "How often a disturbed case is timed again (default 2)")
        ->transform(verify::whole_number(0, 100))
        ->type_name("N");
    app.add_option_function<std::string>(
           "--residency", [&](auto const& name) { c.mode.where = parse_residency(name); },
           "Data out of the cache (cold), left in it (warm, the default), or on the host (host)")
        ->type_name("WHERE");
    app.add_option_function<std::string>(
           "--launch", [&](auto const& name) { c.mode.how = parse_launching(name); },
           "From the host (stream, the default), or replayed from a CUDA graph (graph)")
        ->type_name("HOW");
    app.add_option_function<std::string>(
           "--shard", [&](auto const& text) { c.part = shard::parse(text); },
           "Only part i of n, for `fftrig merge`")
        ->type_name("i/n");

    std::vector<std::string> ours;
    for (std::string const argument : std::span(argv + 1, argv + argc)) {
        bool const is_theirs = argument.starts_with("--benchmark_") || argument.starts_with("--v=");
        (is_theirs ? c.benchmark_flags : ours).push_back(argument);
    }
    try {
        std::reverse(ours.begin(), ours.end()); // As CLI11 takes them.
        app.parse(ours);
    } catch (CLI::ParseError const& error) {
        return app.exit(error) == 0 ? verify::exit_fine : verify::exit_usage;
    }

    if (c.mode.where ==
        residency::cold) { // Emptying the cache takes far longer than most transforms.
        c.benchmark_flags.insert(c.benchmark_flags.begin(), one_execution_per_sample());
    }
    c.lists_names = std::ranges::any_of(c.benchmark_flags, asks_for_list);
    if (c.lists_names) {
        c.results.clear();
    }
    for (auto const& flag : c.benchmark_flags) {
        if (!c.results.empty() && flag.starts_with("--benchmark_out")) {
            throw verify::usage_error("--benchmark_out: the results file is Google Benchmark JSON "
                                      "already; leave out one of the two");
        }
    }
    return c;
}

std::variant<plan_study_options, int> parse_plan_study(int argc, char** argv) {
    plan_study_options o;
    CLI::App app("Times the making of plans: JIT, memory cache, disk cache and AOT.",
                 "fftrig plan-time");
    verify::add_sweep_flags(app, o.sweep, {"128MiB"});
    verify::add_list(app, "--library", o.libraries, library_help);
    app.add_option("--results", o.results, "Keep this file current")->type_name("FILE")->required();
    auto const add_count = [&](char const* name, unsigned& count, char const* help) {
        app.add_option(name, count, help)->transform(verify::whole_number(1, 256))->type_name("N");
    };
    add_count("--repetitions", o.repetitions, "New processes for each first plan (default 1)");
    add_count("--ranks", o.ranks, "Also start N processes on one disk cache, cold and then warm");
    add_count("--programs", o.programs,
              "Also compile N kernels, such as 64, as 1, 2, 4, ... N programs");
    try {
        app.parse(argc, argv);
    } catch (CLI::ParseError const& error) {
        return app.exit(error) == 0 ? verify::exit_fine : verify::exit_usage;
    }
    return o;
}

} // namespace fftrig::bench
