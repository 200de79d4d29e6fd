#include "bench/sweep/remote.hpp"

#include <fftrig/parser.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <thread>

namespace fftrig::bench {
namespace {

using verify::message;
using verify::status;

constexpr char const* race_role = "race";
constexpr char const* probe_role = "probe";
constexpr std::chrono::milliseconds pause_before_retry{250}; // Lets a burst pass.

std::vector<std::string> remaining_text(message& m) {
    return {m.fields().begin(), m.fields().end()};
}

void put_optional(message& m, std::optional<double> value) {
    m.put(value.value_or(std::nan("")));
}

std::optional<double> take_optional(message& m) {
    double const value = m.take_number();
    return std::isnan(value) ? std::nullopt : std::optional(value);
}

/// Requests: `open` (device, residency, flags), perhaps `peak`, and then for each case `prepare`
/// (descriptor, libraries), `measure` once or more, perhaps `energy` (library), and `close`.
class race_server {
  public:
    explicit race_server(std::vector<library> const& built) : built_(built) {}

    message operator()(message& request, verify::announcer const& announce) {
        std::string const verb = request.take_text();
        message reply;
        if (verb == "open") {
            std::string const device_id = request.take_text();
            track_.emplace(device_id, parse_residency(request.take_text()));
            gpu_.emplace(track_->verifier.dev().description());
            apply_benchmark_flags_for_races(remaining_text(request));
        } else if (verb == "peak") {
            peak_flops const peak = measure_peak_flops(track_->verifier.dev());
            put_optional(reply, peak.in_single);
            put_optional(reply, peak.in_double);
        } else if (verb == "prepare") {
            reply = prepare(request, announce);
        } else if (verb == "measure") {
            reply = measure(announce);
        } else if (verb == "energy") {
            std::string const name = request.take_text();
            announce(name);
            put_optional(reply, race_->energy(name, *gpu_));
        } else {
            announce("");
            race_.reset();
        }
        return reply;
    }

  private:
    message prepare(message& request, verify::announcer const& announce) {
        cfg_ = parse_fft_descriptor(request.take_text());
        std::vector<library> libraries;
        if (!request.empty()) {
            libraries = choose_libraries(built_, remaining_text(request),
                                         track_->verifier.dev().description());
        }
        race_.emplace(*track_, *cfg_, libraries, announce);
        message reply;
        for (auto const& l : libraries) {
            reply.put(race_->outcome_of(l.name));
        }
        return reply;
    }

    message measure(verify::announcer const& announce) {
        std::vector<sample> samples;
        conditions const seen = observe(track_->verifier.dev().description(), *gpu_, [&] {
            samples = run_interleaved(*race_, *cfg_, announce);
        });
        message reply;
        put_optional(reply, seen.clock_mhz);
        put_optional(reply, seen.free_memory_bytes);
        reply.put(seen.throttling).put(seen.disturbance);
        for (auto const& s : samples) {
            reply.put(s.starter).put(static_cast<double>(s.iterations));
            reply.put(s.device_s).put(s.host_cpu_s);
        }
        return reply;
    }

    std::vector<library> const& built_;
    std::optional<track> track_;
    std::optional<nvml_device> gpu_;
    std::optional<configuration> cfg_;
    std::optional<race> race_;
};

/// Requests: (device, descriptor), and then (library).
[[noreturn]] void serve_probe(std::vector<library> const& built) {
    std::optional<plan_probe> probe;
    verify::serve([&](message& request, verify::announcer const&) {
        std::string const first = request.take_text();
        if (!probe) {
            probe.emplace(first, parse_fft_descriptor(request.take_text()));
            return message();
        }
        plan_times const times =
            probe->measure(choose_libraries(built, {first}, probe->dev().description()).front());
        return message().put(times.cold_s).put(times.cached_s);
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

void take_measurement(message reply, case_record& record) {
    record.surroundings = {take_optional(reply), take_optional(reply), reply.take_text(),
                           reply.take_text()};
    record.samples.clear();
    while (!reply.empty()) {
        record.samples.push_back({reply.take_text(), static_cast<std::int64_t>(reply.take_number()),
                                  reply.take_number(), reply.take_number()});
    }
}

} // namespace

message remote_race::ask(message const& request) {
    if (!worker_) {
        worker_.emplace(quiet({race_role, options_.timeout}));
        message open({"open", options_.device_id, to_string(options_.where)});
        for (auto const& flag : options_.benchmark_flags) {
            open.put(flag);
        }
        worker_->ask(open);
    }
    return worker_->ask(request);
}

peak_flops remote_race::measure_peak_flops() {
    try {
        message reply = ask(message().put("peak"));
        return {take_optional(reply), take_optional(reply)};
    } catch (verify::worker_failure const&) {
        worker_.reset();
        return {};
    }
}

void remote_race::prepare(case_record& record) {
    for (bool again = true; again;) {
        message request({"prepare", record.subject.cfg.to_string()});
        for (auto const& r : record.libraries) {
            if (!has_failed(r)) {
                request.put(r.entrant->name);
            }
        }
        try {
            message reply = ask(request);
            for (auto& r : record.libraries) {
                if (!has_failed(r)) {
                    r.outcome = reply.take_outcome();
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
            take_measurement(ask(message().put("measure")), record);
            while (!record.surroundings.disturbance.empty() && record.retries < most_retries) {
                ++record.retries;
                std::this_thread::sleep_for(pause_before_retry);
                take_measurement(ask(message().put("measure")), record);
            }
            for (auto& r : record.libraries) {
                if (with_energy && r.outcome.status == status::ok && !r.entrant->runs_on_host) {
                    message reply = ask(message().put("energy").put(r.entrant->name));
                    r.energy_j = take_optional(reply);
                }
            }
            ask(message().put("close"));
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
    std::string const culprit = worker_->activity();
    worker_.reset();
    auto const is_culprit = [&](library_record const& r) { return r.entrant->name == culprit; };
    bool const is_known = std::any_of(record.libraries.begin(), record.libraries.end(), is_culprit);
    for (auto& r : record.libraries) {
        if (is_known ? is_culprit(r) : !has_failed(r)) {
            r = {r.entrant, {status::failed, is_known ? cause : "in the harness: " + cause}};
        }
    }
    return !std::all_of(record.libraries.begin(), record.libraries.end(), has_failed);
}

remote_probe::remote_probe(remote_options const& options, configuration const& cfg) {
    auto environment = cold_environment();
    // One hardware queue is all that a probe uses, and a context with one starts sooner.
    environment["CUDA_DEVICE_MAX_CONNECTIONS"] = "1";
    try {
        worker_.emplace(quiet({probe_role, options.timeout, environment}));
        worker_->ask(message({options.device_id, cfg.to_string()}));
    } catch (verify::worker_failure const& failure) {
        failure_ = failure.what();
    }
}

void remote_probe::measure(library_record& record) {
    try {
        if (failure_.empty()) {
            message reply = worker_->ask(message().put(record.entrant->name));
            record.planning = plan_times{reply.take_number(), reply.take_number()};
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
