#include "bench/plan_study/study.hpp"

#include "bench/plan_study/experiments.hpp"
#include "bench/plan_study/wave.hpp"
#include "bench/sweep/interrupt.hpp"
#include "bench/sweep/sweep.hpp"
#include "harness/device/catalogue.hpp"
#include "harness/usage_error.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace fftrig::bench {
namespace {

using verify::status;

void remove_scratch(std::filesystem::path const& folder) {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
}

/// Beside the results, so that the disk cache is timed on the file system that the user chose.
shared_handle<std::filesystem::path> make_scratch(std::string const& results) {
    std::string name = std::filesystem::absolute(results).string() + ".XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category(), name);
    }
    return {name, remove_scratch};
}

/// A peer's fault is reported, but is not the study's.
bool is_our_fault(measurement const& m) {
    auto const library = m.labels.find("library");
    return m.outcome.is_faulty() && (library == m.labels.end() || library->second == "fftrig");
}

} // namespace

int run_plan_study(plan_study_options const& options, own_libraries const& own) {
    if (options.programs != 0 && !std::has_single_bit(options.programs)) {
        throw verify::usage_error("--programs takes a power of two, such as 64");
    }
    auto const cases = verify::select_cases(options.sweep.cases);
    std::optional<interrupt_watch> while_choosing(std::in_place);
    auto const dev = verify::choose_device(options.sweep.device);
    auto const libraries =
        choose_libraries(own, options.libraries, dev, verify::seconds(options.sweep.timeout_s));
    run_context const context{
        dev, libraries, options.sweep.jobs != 0 ? options.sweep.jobs : default_jobs(dev, libraries),
        cases.size() + (options.ranks != 0 ? 1 : 0) + (options.programs != 0 ? 1 : 0)};
    while_choosing.reset();
    results_file file(options.results, context);
    auto const scratch = make_scratch(options.results);
    interrupt_watch const watch([&] {
        file.close();
        remove_scratch(scratch.get());
    });

    std::size_t done = 0;
    bool found_fault = false;
    auto const add = [&](std::string const& name, std::vector<measurement> const& results) {
        file.add(name, results);
        fmt::print(stderr, "[{}/{}] {}\n", ++done, context.planned_cases, name);
        for (measurement const& m : results) {
            found_fault |= is_our_fault(m);
            if (m.outcome.is_faulty()) {
                fmt::print(stderr, "  {} {}: {}\n", m.name, to_string(m.outcome.status),
                           m.outcome.reason);
            }
        }
    };

    study_site const site{dev.id, verify::seconds(options.sweep.timeout_s), scratch.get(),
                          dev.info.type};
    {
        wave_runner waves(site, context, options.repetitions);
        for (std::span rest(cases); !rest.empty();) {
            for (auto const& results : waves.run(rest.first(std::min(context.jobs, rest.size())))) {
                add(rest.front().transform.to_string(), results);
                rest = rest.subspan(1);
            }
        }
    }
    if (options.ranks != 0) {
        add("ranks", time_ranks(site, options.ranks, cases));
    }
    if (options.programs != 0) {
        add("programs", time_programs(site, options.programs, context));
    }
    file.close();
    return found_fault ? verify::exit_wrong_result : verify::exit_fine;
}

} // namespace fftrig::bench
