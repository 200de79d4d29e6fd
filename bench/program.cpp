#include "bench/program.hpp"

#include "bench/command_line.hpp"
#include "bench/libraries/inspection.hpp"
#include "bench/libraries/override.hpp"
#include "bench/plan_study/study.hpp"
#include "bench/plan_study/workers.hpp"
#include "bench/sweep/interrupt.hpp"
#include "bench/sweep/name_filter.hpp"
#include "bench/sweep/sweep.hpp"
#include "harness/cases/words.hpp"
#include "harness/device/catalogue.hpp"
#include "harness/usage_error.hpp"

#include <fmt/core.h>

namespace fftrig::bench {
namespace {

/// A case stays if the filter selects any of its benchmarks. Its copy then always runs.
std::vector<fixture> make_fixtures(std::vector<verify::sweep_case> const& cases,
                                   std::vector<library> const& libraries) {
    name_filter const filter(benchmark_filter());
    std::vector<fixture> fixtures;
    for (auto const& c : cases) {
        fixture f{c, libraries};
        std::erase_if(f.libraries, [&](library const& l) {
            return !filter.selects(benchmark_name(l.name, c.transform));
        });
        if (!f.libraries.empty() || filter.selects(benchmark_name(copy_name, c.transform))) {
            fixtures.push_back(std::move(f));
        }
    }
    if (fixtures.empty()) {
        throw verify::usage_error(
            fmt::format("--benchmark_filter: {} selects nothing; names look like {}",
                        in_quotes(benchmark_filter()),
                        benchmark_name(libraries.front().name, cases.front().transform)));
    }
    return fixtures;
}

void refuse_what_cannot_be_measured(command_line const& c, verify::device_description const& dev,
                                    std::vector<library> const& libraries) {
    if (c.energy && c.results.empty()) {
        throw verify::usage_error("--energy needs --results");
    }
    if (c.energy && !nvml_device(dev).joules()) {
        fmt::print(stderr, "warning: NVML has no energy counter for {}\n", dev.id);
    }
    if (c.mode.how == launching::graph && dev.back_end() != "cuda") {
        throw verify::usage_error("--launch graph needs a CUDA device, and not " + dev.id);
    }
    for (auto const& l : libraries) {
        if (c.mode.how == launching::graph && (l.runs_on_host || l.runs_in_python)) {
            throw verify::usage_error(fmt::format("--launch graph cannot replay {}, which runs {}",
                                                  l.name,
                                                  l.runs_on_host ? "on the host" : "in Python"));
        }
        if (c.mode.where == residency::cold && l.runs_on_host &&
            dev.info.type != device_type::cpu) {
            throw verify::usage_error(
                fmt::format("--residency cold empties the cache of {}, and {} does not run there",
                            dev.id, l.name));
        }
    }
}

int run(command_line const& c, own_libraries own, std::span<char*> arguments) {
    apply_benchmark_flags(c.benchmark_flags);
    auto const cases = verify::select_cases(c.sweep);
    verify::spare_default_cache(cases.size());
    offer_overrides(c.sweep.overrides);
    own.linked = with_overrides(own.linked);
    std::optional<interrupt_watch> while_choosing;
    if (!c.results.empty()) {
        while_choosing.emplace();
    }
    auto const dev = verify::choose_device(c.sweep.device);
    auto const libraries =
        choose_libraries(own, c.libraries, dev, verify::seconds(c.sweep.timeout_s));
    refuse_what_cannot_be_measured(c, dev, libraries);
    auto const all = make_fixtures(cases, libraries);
    auto const fixtures = c.part.value_or(shard{}).share_of(all);
    if (c.results.empty()) {
        if (own.open_python == nullptr && !c.lists_names) {
            move_into_python_if_needed(arguments);
        }
        return run_plainly(fixtures, libraries, dev, c.mode);
    }

    run_context const context{dev,
                              libraries,
                              c.sweep.jobs != 0 ? c.sweep.jobs : default_jobs(dev, libraries),
                              fixtures.size(),
                              c.mode,
                              c.part ? c.part->to_string() : "",
                              fingerprint(all)};
    while_choosing.reset();
    results_file file(c.results, context);
    interrupt_watch const watch([&] { file.close(); });
    sweep_steps const steps{.plan_time = !c.no_plan_time,
                            .ceilings = !c.no_ceilings,
                            .energy = c.energy,
                            .retries = c.retries};
    return run_sweep(fixtures, context,
                     {dev.id, verify::seconds(c.sweep.timeout_s), c.benchmark_flags, c.mode}, steps,
                     file);
}

[[noreturn]] void work_as(std::string const& role, own_libraries own, std::span<char*> arguments) {
    try {
        if (own.open_python == nullptr) {
            move_into_python_if_needed(arguments);
        }
    } catch (std::runtime_error const& error) {
        verify::serve([&](auto const&...) -> verify::message { throw error; });
    }
    serve_if_inspecting(role, own.open_python);
    serve_if_in_plan_study(role, own.with_plug_ins());
    own.linked = with_overrides(own.linked);
    serve_as(role, own.with_plug_ins());
}

} // namespace

int run_program(int argc, char** argv, own_libraries const& own) {
    std::span const arguments(argv, argc);
    try {
        if (std::string const role = verify::worker_role(argc, argv); !role.empty()) {
            work_as(role, own, arguments);
        }
        if (argc > 1 && argv[1] == std::string_view("plan-time")) {
            auto const parsed = parse_plan_study(argc - 1, argv + 1);
            auto const* const status = std::get_if<int>(&parsed);
            return status != nullptr ? *status
                                     : run_plan_study(std::get<plan_study_options>(parsed), own);
        }
        auto const parsed = parse_command_line(argc, argv);
        auto const* const status = std::get_if<int>(&parsed);
        return status != nullptr ? *status : run(std::get<command_line>(parsed), own, arguments);
    } catch (std::exception const& error) {
        fmt::print(stderr, "fftrig: {}\n", error.what());
        return verify::exit_usage;
    }
}

} // namespace fftrig::bench
