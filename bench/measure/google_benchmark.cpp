#include "bench/measure/google_benchmark.hpp"

#include "bench/measure/commit.hpp"
#include "bench/measure/workload.hpp"
#include "harness/cases/words.hpp"
#include "harness/usage_error.hpp"

#include <benchmark/benchmark.h>

#include <cerrno>

namespace fftrig::bench {
namespace {

using verify::status;

void add_benchmark(std::string const& starter, any_transform const& transform,
                   std::function<void(benchmark::State&)> const& body) {
    benchmark::RegisterBenchmark((starter + "/" + transform.to_string()).c_str(), body)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
}

/// All iterations are enqueued at once, so that the device does not wait for the host between them.
void run_repetition(benchmark::State& state, race& r, std::string const& starter) {
    while (state.KeepRunningBatch(state.max_iterations)) {
        state.SetIterationTime(r.time(starter, state.max_iterations));
    }
}

class sample_collector final : public benchmark::BenchmarkReporter {
  public:
    bool ReportContext(Context const&) override { return true; }

    void ReportRuns(std::vector<Run> const& runs) override {
        for (auto const& run : runs) {
            if (run.run_type == Run::RT_Iteration) {
                std::string const& name = run.run_name.function_name;
                auto const count = static_cast<double>(run.iterations);
                samples.push_back({name.substr(0, name.find('/')), run.iterations,
                                   run.real_accumulated_time / count,
                                   run.cpu_accumulated_time / count});
            }
        }
    }

    std::vector<sample> samples;
};

/// Sets up a case when the first of its benchmarks runs, and keeps it until another case's does.
class plain_run {
  public:
    plain_run(std::string device_id, timing_mode mode)
        : device_id_(std::move(device_id)), mode_(mode) {}

    void run(benchmark::State& state, fixture const& f, std::string const& starter, bool is_ours) {
        verify::outcome result;
        try {
            result = race_for(f).outcome_of(starter);
            if (result.status == status::ok) {
                run_repetition(state, *race_, starter);
                add_counters(state, f.subject.transform, result);
                return;
            }
        } catch (std::runtime_error const& error) {
            result = {status::failed, error.what()};
        }
        ours_is_faulty_ |= is_ours && result.status != status::unsupported;
        state.SkipWithError((to_string(result.status) + (": " + result.reason)).c_str());
    }

    [[nodiscard]] bool ours_is_faulty() const { return ours_is_faulty_; }

  private:
    race& race_for(fixture const& f) {
        if (!track_) {
            track_.emplace(device_id_, mode_);
        }
        if (!race_ || current_ != &f) {
            current_ = &f;
            race_.emplace(*track_, f.subject.transform, f.libraries, [](verify::message const&) {});
        }
        return *race_;
    }

    static void add_counters(benchmark::State& state, any_transform const& transform,
                             verify::outcome const& result) {
        bool const is_copy = !result.error;
        state.SetBytesProcessed(
            state.iterations() *
            static_cast<std::int64_t>(is_copy ? bytes_copied(transform) : bytes_moved(transform)));
        if (!is_copy) {
            state.counters["flops"] = {nominal_flops(transform),
                                       benchmark::Counter::kIsIterationInvariantRate};
            state.counters["rel_l2_error"] = *result.error;
        }
    }

    std::string device_id_;
    timing_mode mode_;
    std::optional<track> track_;
    std::optional<race> race_;
    fixture const* current_ = nullptr;
    bool ours_is_faulty_ = false;
};

} // namespace

std::string benchmark_name(std::string const& library, any_transform const& transform) {
    return library + "/" + transform.to_string() + "/manual_time";
}

std::string one_execution_per_sample() {
    return "--benchmark_min_time=0.000000001" FFTRIG_BENCHMARK_SECONDS_SUFFIX;
}

void apply_benchmark_flags(std::vector<std::string> const& flags) {
    std::vector<std::string> all{"--benchmark_repetitions=9",
                                 "--benchmark_min_time=0.005" FFTRIG_BENCHMARK_SECONDS_SUFFIX};
    for (auto const& flag : flags) {
        // Google Benchmark accepts 0, and then measures nothing.
        constexpr std::string_view repetitions = "--benchmark_repetitions=";
        if (flag.starts_with(repetitions) &&
            verify::parse_count(flag.substr(repetitions.size())).value_or(0) == 0) {
            throw verify::usage_error(in_quotes(flag) + " needs a positive whole number");
        }
        all.push_back(flag);
    }
    std::vector<char*> argv{program_invocation_name};
    for (auto& flag : all) {
        argv.push_back(flag.data());
    }
    int argc = static_cast<int>(argv.size());
    argv.push_back(nullptr);
    // On a bad value it prints help and exits with 0, unless the printer throws.
    benchmark::Initialize(&argc, argv.data(), [] {
        throw verify::usage_error(
            "--benchmark_format and --benchmark_out_format take console, json "
            "or csv, and --benchmark_time_unit takes ns, us, ms or s");
    });
    if (argc > 1) {
        throw verify::usage_error("Google Benchmark does not understand " + in_quotes(argv[1]) +
                                  "; write --benchmark_NAME=VALUE");
    }
}

void apply_benchmark_flags_for_races(std::vector<std::string> flags) {
    flags.insert(flags.begin(), "--benchmark_enable_random_interleaving=true");
    flags.insert(flags.end(), {"--benchmark_report_aggregates_only=false",
                               "--benchmark_display_aggregates_only=false", "--benchmark_out="});
    apply_benchmark_flags(flags);
}

std::string benchmark_filter() {
    return benchmark::GetBenchmarkFilter();
}

double cpu_megahertz() {
    return benchmark::CPUInfo::Get().cycles_per_second * 1e-6;
}

std::vector<sample> run_interleaved(race& r, any_transform const& transform,
                                    verify::announcer const& announce) {
    benchmark::ClearRegisteredBenchmarks();
    auto const starters = r.starters();
    for (auto const& starter : starters) {
        add_benchmark(starter, transform, [&](benchmark::State& state) {
            announce(starter);
            run_repetition(state, r, starter);
        });
    }
    sample_collector collector;
    if (!starters.empty()) {
        benchmark::RunSpecifiedBenchmarks(&collector, "all");
    }
    return collector.samples;
}

int run_plainly(std::vector<fixture> const& fixtures, std::vector<library> const& libraries,
                verify::device_description const& dev, timing_mode mode) {
    benchmark::AddCustomContext("commit", built_commit());
    benchmark::AddCustomContext("device", dev.name);
    benchmark::AddCustomContext("driver", dev.driver);
    benchmark::AddCustomContext("residency", to_string(mode.where));
    benchmark::AddCustomContext("launch", to_string(mode.how));
    for (auto const& l : libraries) {
        benchmark::AddCustomContext(l.name + "_version", l.version);
    }
    plain_run plain(dev.id, mode);
    for (auto const& f : fixtures) {
        add_benchmark(copy_name, f.subject.transform,
                      [&](benchmark::State& state) { plain.run(state, f, copy_name, false); });
        for (auto const& l : f.libraries) {
            add_benchmark(l.name, f.subject.transform, [&](benchmark::State& state) {
                plain.run(state, f, l.name, l.is_ours());
            });
        }
    }
    benchmark::RunSpecifiedBenchmarks();
    benchmark::ClearRegisteredBenchmarks();
    benchmark::Shutdown();
    return plain.ours_is_faulty() ? verify::exit_wrong_result : verify::exit_fine;
}

} // namespace fftrig::bench
