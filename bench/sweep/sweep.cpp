// A sweep advances in waves of a few cases. What is slow but not timed (starting processes,
// compiling, verifying) happens for the whole wave at once. Then the plan times are taken, and last
// each case is timed with the device and the host otherwise idle.

#include "bench/sweep/sweep.hpp"

#include "bench/measure/workload.hpp"
#include "harness/usage_error.hpp"
#include "runtime/cores.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <span>

namespace fftrig::bench {
namespace {

using verify::status;

/// A generous guess: the buffers, the copy's buffers and the libraries' scratch.
std::size_t memory_needed(any_transform const& transform) {
    return 4 * (verify::place_of(transform.get(), side::in).end() +
                verify::place_of(transform.get(), side::out).end());
}

/// The first cases, as many as `--jobs` and the memory allow, and at least one.
std::vector<case_record> next_wave(std::span<fixture const> fixtures, run_context const& context) {
    std::vector<case_record> wave;
    std::size_t bytes = 0;
    for (auto const& f : fixtures.first(std::min(fixtures.size(), context.jobs))) {
        bytes += memory_needed(f.subject.transform);
        if (!wave.empty() && bytes > context.device.memory_bytes / 2) {
            break;
        }
        wave.push_back({f.subject});
        for (auto const& l : f.libraries) {
            wave.back().libraries.push_back({&l, l.first_outcome()});
        }
    }
    return wave;
}

/// The plan probes of one wave. Cases that differ only in a large K share their plan times.
class probe_set {
  public:
    /// The last wave's processes end only now, because tearing down a context disturbs the device.
    void restart(std::vector<case_record>& wave, remote_options const& options,
                 verify::device_description const& dev) {
        verify::in_parallel(probes_.size(), [&](std::size_t i) { probes_[i].process.reset(); });
        probes_.clear();
        for (auto& c : wave) {
            for (auto& r : c.libraries) {
                // An override is for its own K alone.
                any_transform const& transform = c.subject.transform;
                probes_.push_back({r.entrant->is_override()
                                       ? transform
                                       : with_small_batch(transform, dev.info.type),
                                   &r, nullptr});
            }
        }
        // Then a group holds the same library, whose plans take about as long as one another.
        std::stable_sort(probes_.begin(), probes_.end(), [](auto const& a, auto const& b) {
            return a.record->entrant->name < b.record->entrant->name;
        });
        verify::in_parallel(probes_.size(), [&](std::size_t i) {
            if (!known_.contains(probes_[i].key()) && probes_[i].record->entrant->fault.empty() &&
                verify::obstacle(probes_[i].transform, dev).empty()) {
                probes_[i].process = std::make_unique<remote_probe>(options, probes_[i].transform);
            }
        });
    }

    /// `jobs` at a time, and only for results that are `ok`.
    void measure(std::size_t jobs) {
        std::vector<probe*> wanted;
        for (auto& p : probes_) {
            if (p.record->outcome.status != status::ok) {
                continue;
            }
            if (p.process) {
                wanted.push_back(&p);
            } else {
                p.record->planning = known_.at(p.key());
            }
        }
        for (std::size_t first = 0; first < wanted.size(); first += jobs) {
            verify::in_parallel(std::min(jobs, wanted.size() - first), [&](std::size_t i) {
                wanted[first + i]->process->measure(*wanted[first + i]->record);
            });
        }
        for (probe const* p : wanted) {
            if (p->record->planning) {
                known_.emplace(p->key(), *p->record->planning);
            }
        }
    }

  private:
    struct probe {
        any_transform transform;
        library_record* record;
        std::unique_ptr<remote_probe> process;

        [[nodiscard]] std::string key() const {
            return benchmark_name(record->entrant->name, transform);
        }
    };

    std::vector<probe> probes_;
    std::map<std::string, plan_times> known_;
};

double median_seconds(std::vector<sample> samples) {
    std::sort(samples.begin(), samples.end(),
              [](auto const& a, auto const& b) { return a.device_s < b.device_s; });
    return (samples.at((samples.size() - 1) / 2).device_s + samples[samples.size() / 2].device_s) /
           2;
}

/// Each library's share of the copy's bandwidth, or its status.
void show_progress(case_record const& c, std::size_t done, std::size_t total) {
    any_transform const& transform = c.subject.transform;
    std::string line = fmt::format("[{}/{}] {:<24}", done, total, transform.to_string());
    std::string faults;
    for (auto const& r : c.libraries) {
        std::string const& name = r.entrant->name;
        if (r.outcome.status == status::ok) {
            double const speed =
                static_cast<double>(bytes_moved(transform)) / median_seconds(c.samples_of(name));
            double const copy_speed = static_cast<double>(bytes_copied(transform)) /
                                      median_seconds(c.samples_of(copy_name));
            line += fmt::format("  {} {:.2f}", name, speed / copy_speed);
        } else {
            line += fmt::format("  {} {}", name, to_string(r.outcome.status));
        }
        if (r.is_faulty()) {
            faults += fmt::format("    {}: {}\n", name,
                                  r.outcome.reason.substr(0, r.outcome.reason.find('\n')));
        }
    }
    if (!c.surroundings.disturbance.empty()) {
        line += "  (disturbed: " + c.surroundings.disturbance + ")";
    }
    fmt::print(stderr, "{}\n{}", line, faults);
}

} // namespace

std::size_t default_jobs(verify::device_description const& dev,
                         std::vector<library> const& libraries) {
    // FFTW plans by timing, and would choose badly on busy cores.
    if (std::any_of(libraries.begin(), libraries.end(), [](auto& l) { return l.runs_on_host; })) {
        return 1;
    }
    // Half the cores, so that no two compilers need share one, and 8 GiB for each case's contexts.
    constexpr std::size_t most_jobs = 8;
    return std::clamp<std::size_t>(
        std::min<std::size_t>(usable_cores() / 2, dev.memory_bytes >> 33), 1, most_jobs);
}

int run_sweep(std::vector<fixture> const& fixtures, run_context const& context,
              remote_options const& options, sweep_steps const& steps, results_file& file) {
    fmt::print(stderr, "Timing on {} ({}); figures are shares of a device copy's bandwidth\n",
               context.device.id, context.device.name);
    std::deque<remote_race> races;
    while (races.size() < context.jobs) {
        races.emplace_back(options);
    }
    if (steps.ceilings) {
        file.set_peak_flops(races.front().measure_peak_flops());
    }
    // A machine that is disturbed throughout makes a sweep only half as long again.
    std::size_t retries_left = std::max(steps.retries, fixtures.size() / 2);
    probe_set probes;
    bool ours_is_faulty = false;

    for (std::size_t done = 0; done < fixtures.size();) {
        std::vector<case_record> wave = next_wave(std::span(fixtures).subspan(done), context);
        verify::in_parallel(wave.size() + 1, [&](std::size_t i) {
            if (i < wave.size()) {
                races[i].prepare(wave[i]);
            } else if (steps.plan_time) {
                probes.restart(wave, options, context.device);
            }
        });
        probes.measure(context.jobs);

        for (std::size_t i = 0; i < wave.size(); ++i) {
            races[i].measure(wave[i], std::min(steps.retries, retries_left), steps.energy);
            retries_left -= wave[i].retries;
            file.add(wave[i]);
            show_progress(wave[i], ++done, fixtures.size());
            for (auto const& r : wave[i].libraries) {
                ours_is_faulty |= r.entrant->is_ours() && r.is_faulty();
            }
        }
    }
    file.close();
    return ours_is_faulty ? verify::exit_wrong_result : verify::exit_fine;
}

} // namespace fftrig::bench
