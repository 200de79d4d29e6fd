#include "bench/plan_study/experiments.hpp"

#include <fftrig/generator.hpp>
#include <fftrig/parser.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <random>

namespace fftrig::bench {
namespace {

/// Every process has its context before the first one plans.
void run_ranks(study_site const& site, std::size_t ranks,
               std::vector<verify::sweep_case> const& cases, measurement& result) {
    std::vector<std::optional<cold_process>> processes(ranks);
    verify::in_parallel(ranks, [&](std::size_t rank) { processes[rank].emplace(site); });

    std::vector<double> seconds(ranks);
    std::atomic<std::size_t> compilations = 0;
    verify::in_parallel(ranks, [&](std::size_t rank) {
        for (auto const& c : cases) {
            processes[rank]->aim_at(with_small_batch(c.transform, site.type));
            plan_sample const sample =
                processes[rank]->time_plan("fftrig", plan_mode::disk, site.scratch / "ranks").at(0);
            seconds[rank] += sample.seconds;
            compilations += sample.profile.compilations;
        }
    });
    result.seconds = {*std::max_element(seconds.begin(), seconds.end())};
    result.counters["fastest_s"] = *std::min_element(seconds.begin(), seconds.end());
    result.counters["compilations"] = static_cast<double>(compilations);
}

std::string trivial_kernel(std::size_t number, std::string const& name, source_language language) {
    return language == source_language::cuda
               ? fmt::format(
                     "extern \"C\" __global__ void {}(float* x) {{ x[threadIdx.x] += {}; }}\n",
                     name, number + 1)
               : fmt::format("kernel void {}(global float* x) {{ x[get_global_id(0)] += {}; }}\n",
                             name, number + 1);
}

/// The lengths from 2 on, in both directions.
std::string fft_kernel(std::size_t number, std::string const& name,
                       verify::device_description const& dev) {
    auto const transform =
        parse_transform(fmt::format("sc{}o{}", number % 2 == 0 ? 'f' : 'b', 2 + number / 2));
    std::ostringstream text;
    std::string const given =
        generate_fft_kernels(text, std::vector{transform}, dev.info, dev.language()).at(0);
    std::string source = text.str();
    return source.replace(source.find(given), given.size(), name);
}

struct division {
    bool trivial;
    std::size_t programs;
};

/// The names are new each time, so no cache of a driver can have seen the source.
std::vector<std::string> sources_of(division const& d, std::size_t kernels,
                                    verify::device_description const& dev) {
    auto const nonce = std::random_device()();
    std::vector<std::string> sources(d.programs);
    for (std::size_t i = 0; i < kernels; ++i) {
        std::string const name = fmt::format("kernel_{}_{}", nonce, i);
        sources[i % d.programs] +=
            d.trivial ? trivial_kernel(i, name, dev.language()) : fft_kernel(i, name, dev);
    }
    return sources;
}

} // namespace

std::vector<measurement> time_ranks(study_site const& site, std::size_t ranks,
                                    std::vector<verify::sweep_case> const& cases) {
    std::vector<measurement> results;
    for (std::string const cache : {"cold", "warm"}) {
        measurement& m = results.emplace_back();
        m.name = fmt::format("ranks/{}/{}", ranks, cache);
        m.labels = {{"experiment", "ranks"}, {"cache", cache}};
        m.counters = {{"ranks", ranks}, {"transforms", cases.size()}};
        try {
            run_ranks(site, ranks, cases, m);
        } catch (verify::worker_failure const& failure) {
            m.outcome = {verify::status::failed, failure.what()};
        }
    }
    return results;
}

std::vector<measurement> time_programs(study_site const& site, std::size_t kernels,
                                       run_context const& context) {
    std::vector<division> divisions; // The longest first, so that the workers end together.
    for (std::size_t programs = kernels; programs > 0; programs /= 2) {
        divisions.insert(divisions.end(), {{false, programs}, {true, programs}});
    }
    std::vector<measurement> results(divisions.size());
    std::atomic<std::size_t> next = 0;
    verify::in_parallel(std::min(context.jobs, divisions.size()), [&](std::size_t) {
        std::optional<cold_process> process;
        for (std::size_t i = next++; i < divisions.size(); i = next++) {
            char const* const kind = divisions[i].trivial ? "trivial" : "fft";
            measurement& m = results[i];
            m.name = fmt::format("programs/{}/{}/{}", kind, kernels, divisions[i].programs);
            m.labels = {{"experiment", "programs"}, {"kind", kind}};
            m.counters = {{"kernels", kernels}, {"programs", divisions[i].programs}};
            try {
                if (!process) {
                    process.emplace(site);
                }
                m.seconds = {
                    process->time_compiling(sources_of(divisions[i], kernels, context.device))};
            } catch (verify::worker_failure const& failure) {
                m.outcome = {verify::status::failed, failure.what()};
                process.reset();
            }
            fmt::print(stderr, "{}  {}\n", m.name, to_string(m.outcome.status));
        }
    });
    return results;
}

} // namespace fftrig::bench
