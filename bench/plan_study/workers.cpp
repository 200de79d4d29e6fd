#include "bench/plan_study/workers.hpp"

#include "verify/check/verifier.hpp"
#include "verify/device/catalogue.hpp"

#include <fftrig/bad_configuration.hpp>
#include <fftrig/jit_cache_all.hpp>
#include <fftrig/parser.hpp>

#include <algorithm>
#include <cmath>

namespace fftrig::bench {
namespace {

using verify::message;
using verify::status;

constexpr char const* preparer_role = "plan-study-preparer";
constexpr char const* cold_role = "plan-study-cold";

constexpr std::array profile_parts = {&plan_profile::planning_s, &plan_profile::generation_s,
                                      &plan_profile::compilation_s, &plan_profile::loading_s,
                                      &plan_profile::tables_s};

void put(message& m, plan_sample const& sample) {
    m.put(sample.seconds).put(sample.first_launch_s);
    for (auto const part : profile_parts) {
        m.put(sample.profile.*part);
    }
    m.put(static_cast<double>(sample.profile.compilations));
}

plan_sample take_sample(message& m) {
    plan_sample sample{m.take_number(), m.take_number(), {}};
    for (auto const part : profile_parts) {
        sample.profile.*part = m.take_number();
    }
    sample.profile.compilations = static_cast<std::size_t>(m.take_number());
    return sample;
}

library library_named(std::vector<library> const& built, message& request,
                      verify::device const& dev) {
    return choose_libraries(built, {request.take_text()}, dev.description()).front();
}

class preparing_server {
  public:
    explicit preparing_server(std::vector<library> const& built) : built_(built) {}

    message operator()(message& request, verify::announcer const& /*announce*/) {
        std::string const verb = request.take_text();
        if (verb == "open") {
            verifier_.emplace(verify::open_device(request.take_text()));
            return {};
        }
        return verb == "execute" ? message().put(time_execution())
                                 : message().put(judge(verb, request));
    }

  private:
    verify::outcome judge(std::string const& verb, message& request) {
        configuration const cfg = parse_fft_descriptor(request.take_text());
        verify::device& dev = verifier_->dev();
        if (std::string const reason = verify::obstacle(cfg, dev.description()); !reason.empty()) {
            return {status::unsupported, reason};
        }
        try {
            if (verb == "enter") {
                return enter(cfg);
            }
            library const l = library_named(built_, request, dev);
            return prepare(l, cfg, request.take_text());
        } catch (bad_configuration const& refusal) {
            return {status::unsupported, refusal.what()};
        }
    }

    verify::outcome prepare(library const& l, configuration const& cfg, std::string const& folder) {
        verify::device& dev = verifier_->dev();
        verify::trial trial = verifier_->make_trial(cfg);
        jit_cache_all memory;
        verify::outcome result;
        for (plan_mode const mode : modes_of(l)) {
            if (mode == plan_mode::memory && !l.is_ours()) {
                continue; // For a peer it is the same call again.
            }
            problem const p{dev, cfg, trial.input(), trial.output(), &memory};
            if (is_stored(mode)) {
                store_plan(l, mode, p, folder);
            }
            auto const plan = in_mode(l, mode, folder).plan(p);
            result = trial.judge([&] { plan->execute(); },
                                 l.is_ours() ? verify::our_standard : verify::peer_standard);
            if (result.status != status::ok) {
                result.reason = to_string(mode) + (": " + result.reason);
                break;
            }
        }
        return result;
    }

    verify::outcome enter(configuration const& cfg) {
        verify::trial trial = verifier_->make_trial(cfg);
        full_size_ = fftrig_library().plan({verifier_->dev(), cfg, trial.input(), trial.output()});
        verify::outcome result = trial.judge([&] { full_size_->execute(); });
        trial.reset();
        verifier_->dev().finish();
        return result;
    }

    double time_execution() {
        constexpr double least_seconds = 0.005;
        constexpr double most_executions = 1000;
        verify::device& dev = verifier_->dev();
        auto const mean_of = [&](int count) {
            dev.start_timer();
            for (int i = 0; i < count; ++i) {
                full_size_->execute();
            }
            dev.stop_timer();
            return dev.take_timed_seconds() / count;
        };
        double const seconds = mean_of(
            static_cast<int>(std::ceil(std::min(least_seconds / mean_of(1), most_executions))));
        full_size_.reset();
        return seconds;
    }

    std::vector<library> const& built_;
    std::optional<verify::verifier> verifier_;
    std::unique_ptr<contender> full_size_;
};

class cold_server {
  public:
    explicit cold_server(std::vector<library> const& built) : built_(built) {}

    message operator()(message& request, verify::announcer const& announce) {
        std::string const verb = request.take_text();
        if (verb == "open") {
            probe_.emplace(request.take_text());
        } else if (verb == "aim") {
            probe_->aim_at(parse_fft_descriptor(request.take_text()));
        } else {
            return verb == "plan" ? time_plan(request) : time_compiling(request, announce);
        }
        return {};
    }

  private:
    message time_plan(message& request) {
        library const l = library_named(built_, request, probe_->dev());
        auto const mode = static_cast<plan_mode>(static_cast<int>(request.take_number()));
        library const planner = in_mode(l, mode, request.take_text());
        message reply;
        for (plan_sample const& sample : mode == plan_mode::memory
                                             ? probe_->time_again(planner)
                                             : std::vector{probe_->time_first(planner)}) {
            put(reply, sample);
        }
        return reply;
    }

    message time_compiling(message& request, verify::announcer const& announce) {
        verify::device& dev = probe_->dev();
        bool const is_cuda = dev.description().language() == source_language::cuda;
        dev.compile_to_native(is_cuda ? "__global__ void start() {}" : "kernel void start() {}");
        double seconds = 0;
        while (!request.empty()) {
            std::string const source = request.take_text();
            announce("compiling");
            seconds += seconds_for([&] { dev.compile_to_native(source); });
        }
        return message().put(seconds);
    }

    std::vector<library> const& built_;
    std::optional<plan_probe> probe_;
};

verify::worker_options options_for(char const* role, study_site const& site) {
    auto environment = cold_environment();
    if (role == preparer_role) {
        // It compiles each kernel several times over, and is not timed.
        std::erase_if(environment, [](auto const& change) { return change.second.has_value(); });
    } else {
        // With its cache off PoCL still writes files, which a killed process leaves behind.
        environment["POCL_CACHE_DIR"] = site.scratch / "pocl";
        environment["CUDA_DEVICE_MAX_CONNECTIONS"] = "1"; // Such a context starts sooner.
    }
    return {role, site.timeout, environment};
}

} // namespace

preparer::preparer(study_site const& site) : worker_(options_for(preparer_role, site)) {
    worker_.ask(message({"open", site.device_id}));
}

verify::outcome preparer::prepare(std::string const& library, configuration const& cfg,
                                  std::string const& folder) {
    return worker_.ask(message({"prepare", cfg.to_string(), library, folder})).take_outcome();
}

verify::outcome preparer::prepare_execution(configuration const& cfg) {
    return worker_.ask(message({"enter", cfg.to_string()})).take_outcome();
}

double preparer::time_execution() {
    return worker_.ask(message().put("execute")).take_number();
}

cold_process::cold_process(study_site const& site) : worker_(options_for(cold_role, site)) {
    worker_.ask(message({"open", site.device_id}));
}

void cold_process::aim_at(configuration const& cfg) {
    worker_.ask(message({"aim", cfg.to_string()}));
}

std::vector<plan_sample> cold_process::time_plan(std::string const& library, plan_mode mode,
                                                 std::string const& folder) {
    message reply = worker_.ask(message({"plan", library}).put(static_cast<int>(mode)).put(folder));
    std::vector<plan_sample> samples;
    while (!reply.empty()) {
        samples.push_back(take_sample(reply));
    }
    return samples;
}

double cold_process::time_compiling(std::vector<std::string> const& programs) {
    message request = message().put("compile");
    for (std::string const& source : programs) {
        request.put(source);
    }
    return worker_.ask(request).take_number();
}

void serve_if_in_plan_study(std::string const& role, std::vector<library> const& built) {
    if (role == preparer_role) {
        preparing_server server(built);
        verify::serve(std::ref(server));
    }
    if (role == cold_role) {
        cold_server server(built);
        verify::serve(std::ref(server));
    }
}

} // namespace fftrig::bench
