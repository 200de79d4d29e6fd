#include "bench/sweep/remote.hpp"

#include "verify/outcome_message.hpp"

#include <fftrig/parser.hpp>

#include <algorithm>
#include <cstdlib>
#include <thread>

namespace fftrig::bench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(conditions, clock_mhz, free_memory_bytes, throttling,
                                   disturbance)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(peak_flops, in_single, in_double)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(plan_times, cold_s, cached_s)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(sample, starter, iterations, device_s, host_cpu_s)

namespace {

using verify::message;
using verify::status;

constexpr char const* race_role = "race";
constexpr char const* probe_role = "probe";
constexpr std::chrono::milliseconds pause_before_retry{250}; // Lets a burst pass.

/// Requests: `open`, perhaps `peak`, and then for each case `prepare`, `measure` once or more,
/// perhaps `energy`, and `close`.
class race_server {
  public:
    explicit race_server(std::vector<library> const& built) : built_(built) {}

    message operator()(message const& request, verify::announcer const& announce) {
        message const& verb = request.at("verb");
        if (verb == "open") {
            track_.emplace(request.at("device").get<std::string>(),
                           timing_mode{request.at("residency"), request.at("launch")});
            gpu_.emplace(track_->verifier.dev().description());
            apply_benchmark_flags_for_races(request.at("benchmark_flags"));
        } else if (verb == "peak") {
            return measure_peak_flops(track_->verifier.dev());
        } else if (verb == "prepare") {
            return prepare(request, announce);
        } else if (verb == "measure") {
            return measure(announce);
        } else if (verb == "energy") {
            announce(request.at("library"));
            return {{"joules", race_->energy(request.at("library"), *gpu_)}};
        } else {
            race_.reset();
        }
        return {};
    }

  private:
    /// The outcomes, by library.
    message prepare(message const& request, verify::announcer const& announce) {
        transform_ = parse_transform(request.at("descriptor").get<std::string>());
        std::vector<library> libraries;
        for (message const& name : request.at("libraries")) {
            libraries.push_back(library_named(built_, name));
        }
        race_.emplace(*track_, *transform_, libraries, announce);
        message outcomes;
        for (auto const& l : libraries) {
            outcomes[l.name] = race_->outcome_of(l.name);
        }
        return outcomes;
    }

    message measure(verify::announcer const& announce) {
        std::vector<sample> samples;
        conditions const seen = observe(track_->verifier.dev().description(), *gpu_, [&] {
            samples = run_interleaved(*race_, *transform_, announce);
        });
        return {{"conditions", seen}, {"samples", samples}};
    }

    std::vector<library> const& built_;
    std::optional<track> track_;
    std::optional<nvml_device> gpu_;
    std::optional<any_transform> transform_;
    std::optional<race> race_;
};

/// The first request opens the device, and the second names a library.
[[noreturn]] void serve_probe(std::vector<library> const& built) {
    std::optional<plan_probe> probe;
    verify::serve([&](message const& request, verify::announcer const&) -> message {
        if (!probe) {
            probe.emplace(request.at("device").get<std::string>(),
                          parse_transform(request.at("descriptor").get<std::string>()));
            return {};
        }
        return probe->measure(library_named(built, request.at("library")));
    });
}

/// PoCL counts the warnings in peers' kernels aloud, among our progress lines.
verify::worker_options quiet(verify::worker_options options) {
    char const* const flags = std::getenv("POCL_EXTRA_BUILD_FLAGS");
    options.environment["POCL_EXTRA_BUILD_FLAGS"] =
        std::string(flags != nullptr ? flags : "") + " -w";
    return options;
}

bool has_failed(library_record const& r) {
    return r.outcome.status == status::failed;
}

void take_measurement(message const& reply, case_record& record) {
    reply.at("conditions").get_to(record.surroundings);
    reply.at("samples").get_to(record.samples);
}

} // namespace

message remote_race::ask(message const& request) {
    if (!worker_) {
        worker_.emplace(quiet({race_role, options_.timeout}));
        worker_->ask({{"verb", "open"},
                      {"device", options_.device_id},
                      {"residency", options_.mode.where},
                      {"launch", options_.mode.how},
                      {"benchmark_flags", options_.benchmark_flags}});
    }
    return worker_->ask(request);
}

peak_flops remote_race::measure_peak_flops() {
    try {
        return ask({{"verb", "peak"}}).get<peak_flops>();
    } catch (verify::worker_failure const&) {
        worker_.reset();
        return {};
    }
}

void remote_race::prepare(case_record& record) {
    // A process keeps only so many plans for its graphs, and later ones take longer to launch.
    if (options_.mode.how == launching::graph) {
        worker_.reset();
    }
    for (bool again = true; again;) {
        std::vector<std::string> names;
        for (auto const& r : record.libraries) {
            if (!has_failed(r)) {
                names.push_back(r.entrant->name);
            }
        }
        try {
            message const outcomes = ask({{"verb", "prepare"},
                                          {"descriptor", record.subject.transform.to_string()},
                                          {"libraries", names}});
            for (auto& r : record.libraries) {
                if (!has_failed(r)) {
                    outcomes.at(r.entrant->name).get_to(r.outcome);
                }
            }
            return;
        } catch (verify::worker_failure const& failure) {
            again = blame(record, failure.what());
        }
    }
}

void remote_race::measure(case_record& record, std::size_t most_retries, bool with_energy) {
    while (worker_) {
        try {
            take_measurement(ask({{"verb", "measure"}}), record);
            while (!record.surroundings.disturbance.empty() && record.retries < most_retries) {
                ++record.retries;
                std::this_thread::sleep_for(pause_before_retry);
                take_measurement(ask({{"verb", "measure"}}), record);
            }
            for (auto& r : record.libraries) {
                if (with_energy && r.outcome.status == status::ok && !r.entrant->runs_on_host) {
                    ask({{"verb", "energy"}, {"library", r.entrant->name}})
                        .at("joules")
                        .get_to(r.energy_j);
                }
            }
            ask({{"verb", "close"}});
            return;
        } catch (verify::worker_failure const& failure) {
            record.samples.clear();
            if (blame(record, failure.what())) {
                prepare(record);
            }
        }
    }
}

bool remote_race::blame(case_record& record, std::string const& cause) {
    message const culprit = worker_->activity();
    worker_.reset();
    auto const is_culprit = [&](library_record const& r) { return culprit == r.entrant->name; };
    bool const is_known = std::any_of(record.libraries.begin(), record.libraries.end(), is_culprit);
    for (auto& r : record.libraries) {
        if (is_known ? is_culprit(r) : !has_failed(r)) {
            r = {r.entrant, {status::failed, is_known ? cause : "in the harness: " + cause}};
        }
    }
    return !std::all_of(record.libraries.begin(), record.libraries.end(), has_failed);
}

remote_probe::remote_probe(remote_options const& options, any_transform const& transform) {
    auto environment = cold_environment();
    // One hardware queue is all that a probe uses, and a context with one starts sooner.
    environment["CUDA_DEVICE_MAX_CONNECTIONS"] = "1";
    try {
        worker_.emplace(quiet({probe_role, options.timeout, environment}));
        worker_->ask({{"device", options.device_id}, {"descriptor", transform.to_string()}});
    } catch (verify::worker_failure const& failure) {
        failure_ = failure.what();
    }
}

void remote_probe::measure(library_record& record) {
    try {
        if (failure_.empty()) {
            record.planning = worker_->ask({{"library", record.entrant->name}}).get<plan_times>();
            return;
        }
    } catch (verify::worker_failure const& failure) {
        failure_ = failure.what();
    }
    record.outcome.reason = "no plan time: " + failure_;
}

void serve_as(std::string const& role, std::vector<library> const& built) {
    if (role == probe_role) {
        serve_probe(built);
    }
    race_server server(built);
    verify::serve(std::ref(server));
}

} // namespace fftrig::bench
