#include "bench/plan_study/wave.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fftrig::bench {

using verify::status;

namespace {

/// A failure becomes the outcome. Does nothing after an earlier one.
void attempt(verify::outcome& outcome, std::function<void()> const& step) {
    try {
        if (outcome.status == status::ok) {
            step();
        }
    } catch (verify::worker_failure const& failure) {
        outcome = {status::failed, failure.what()};
    }
}

/// Such a plan keeps one core busy for a long time, and so hardly notices others of its kind.
bool compiles(library const& l, plan_mode mode) {
    bool const compiling_peer = l.adapter == "vkfft" || l.adapter == "clfft";
    return mode == plan_mode::jit ? compiling_peer || l.is_ours()
                                  : compiling_peer && mode == plan_mode::memory;
}

/// Of the sample with the median time, so that they add up to it or less.
std::map<std::string, double> parts_of(std::vector<plan_sample> samples) {
    std::sort(samples.begin(), samples.end(),
              [](auto const& a, auto const& b) { return a.seconds < b.seconds; });
    plan_sample const& s = samples[(samples.size() - 1) / 2];
    return {{"planning_s", s.profile.planning_s},       {"generation_s", s.profile.generation_s},
            {"compilation_s", s.profile.compilation_s}, {"loading_s", s.profile.loading_s},
            {"tables_s", s.profile.tables_s},           {"first_launch_s", s.first_launch_s},
            {"compilations", s.profile.compilations}};
}

} // namespace

/// One library in one mode.
struct wave_runner::entry {
    library const* entrant;
    plan_mode mode;
    verify::outcome outcome;
    std::vector<plan_sample> samples = {};

    void take_samples(cold_process& process, std::string const& folder) {
        attempt(outcome, [&] {
            for (plan_sample const& sample : process.time_plan(entrant->name, mode, folder)) {
                if (mode != plan_mode::jit && sample.profile.compilations > 0) {
                    outcome = {status::failed, "the cache missed, and the plan compiled"};
                }
                samples.push_back(sample);
            }
        });
    }

    [[nodiscard]] measurement result(std::string const& descriptor) const {
        measurement m{fmt::format("plan/{}/{}/{}", entrant->name, descriptor, to_string(mode)),
                      outcome};
        m.labels = {{"experiment", "plan"}, {"library", entrant->name}, {"mode", to_string(mode)}};
        if (outcome.status == status::ok) {
            for (plan_sample const& sample : samples) {
                m.seconds.push_back(sample.seconds);
            }
            if (entrant->is_ours()) {
                m.counters = parts_of(samples);
            }
        }
        return m;
    }
};

/// One transform of the wave. All lanes have the same entries, with `memory` right after `jit`.
struct wave_runner::lane {
    verify::sweep_case subject;
    std::string folder;
    std::vector<entry> entries = {};
    measurement execution = {};
};

wave_runner::wave_runner(study_site site, run_context const& context, unsigned repetitions)
    : site_(std::move(site)), libraries_(context.libraries), repetitions_(repetitions),
      preparers_(context.jobs) {}

void wave_runner::prepare(lane& l, std::optional<preparer>& helper) const {
    auto const ask = [&](auto const& request) {
        verify::outcome outcome;
        attempt(outcome, [&] { outcome = request(helper ? *helper : helper.emplace(site_)); });
        if (outcome.status == status::failed) {
            helper.reset();
        }
        return outcome;
    };
    any_transform const& transform = l.subject.transform;
    for (library const& entrant : libraries_) {
        auto const check = [&](plan_mode mode, verify::outcome const& so_far) {
            return so_far.status != status::ok ? so_far : ask([&](preparer& p) {
                return p.prepare(entrant.name, mode, with_small_batch(transform, site_.type),
                                 l.folder);
            });
        };
        // A library that cannot store its plan keeps its other times.
        verify::outcome const plain = check(plan_mode::jit, entrant.first_outcome());
        for (plan_mode const mode : modes_of(entrant)) {
            l.entries.push_back({&entrant, mode, is_stored(mode) ? check(mode, plain) : plain});
        }
    }
    l.execution = {"execution/fftrig/" + transform.to_string(),
                   ask([&](preparer& p) { return p.prepare_execution(transform); })};
    l.execution.labels = {{"experiment", "execution"}, {"library", "fftrig"}};
}

void wave_runner::time_first_plans(std::vector<lane>& lanes, std::size_t index) const {
    std::vector<std::optional<cold_process>> processes(lanes.size());
    verify::in_parallel(lanes.size(), [&](std::size_t i) {
        entry& e = lanes[i].entries[index];
        attempt(e.outcome, [&] {
            any_transform const transform =
                with_small_batch(lanes[i].subject.transform, site_.type);
            std::string home;
            if (e.mode == plan_mode::by_default) {
                home = lanes[i].folder + "/home-" + e.entrant->name;
                if (e.samples.empty()) { // The first process on this machine.
                    processes[i].emplace(site_, home).aim_at(transform);
                    processes[i]->time_plan(e.entrant->name, e.mode, lanes[i].folder);
                }
            }
            processes[i].emplace(site_, home).aim_at(transform);
        });
    });

    auto const time_entry = [&](std::size_t which) {
        auto const sample = [&](std::size_t i) {
            entry& e = lanes[i].entries[which];
            if (verify::outcome const& first = lanes[i].entries[index].outcome;
                first.status == status::ok) {
                e.take_samples(*processes[i], lanes[i].folder);
            } else {
                e.outcome = first;
            }
        };
        if (entry const& kind = lanes[0].entries[which]; compiles(*kind.entrant, kind.mode)) {
            verify::in_parallel(lanes.size(), sample);
        } else {
            for (std::size_t i = 0; i < lanes.size(); ++i) {
                sample(i);
            }
        }
    };
    time_entry(index);
    if (lanes[0].entries[index].mode == plan_mode::jit) {
        time_entry(index + 1);
    }
    verify::in_parallel(lanes.size(), [&](std::size_t i) { processes[i].reset(); });
}

std::vector<std::vector<measurement>> wave_runner::run(std::span<verify::sweep_case const> cases) {
    std::vector<lane> lanes;
    for (auto const& c : cases) {
        lanes.push_back({c, site_.scratch / fmt::format("lane-{}", lanes.size())});
        std::filesystem::remove_all(lanes.back().folder);
    }
    verify::in_parallel(lanes.size(), [&](std::size_t i) { prepare(lanes[i], preparers_[i]); });

    for (std::size_t i = 0; i < lanes.size(); ++i) {
        measurement& execution = lanes[i].execution;
        attempt(execution.outcome, [&] { execution.seconds = {preparers_[i]->time_execution()}; });
        if (execution.outcome.status == status::failed) {
            preparers_[i].reset();
        }
    }
    for (unsigned repetition = 0; repetition < repetitions_; ++repetition) {
        for (std::size_t index = 0; index < lanes[0].entries.size(); ++index) {
            if (lanes[0].entries[index].mode != plan_mode::memory) {
                time_first_plans(lanes, index);
            }
        }
    }

    std::vector<std::vector<measurement>> results;
    for (lane const& l : lanes) {
        std::string const descriptor = l.subject.transform.to_string();
        auto& all = results.emplace_back(1, l.execution);
        for (entry const& e : l.entries) {
            all.push_back(e.result(descriptor));
        }
        for (measurement& m : all) {
            m.labels.insert({{"descriptor", descriptor}, {"family", l.subject.family}});
            m.counters["calls"] = static_cast<double>(l.subject.calls);
        }
    }
    return results;
}

} // namespace fftrig::bench
