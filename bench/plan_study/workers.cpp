#include "bench/plan_study/workers.hpp"

#include "harness/device/catalogue.hpp"
#include "verify/check/verifier.hpp"
#include "verify/outcome_message.hpp"

#include <fftrig/bad_configuration.hpp>
#include <fftrig/jit_cache_all.hpp>
#include <fftrig/parser.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>

namespace fftrig {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(plan_profile, planning_s, generation_s, compilation_s, loading_s,
                                   tables_s, compilations)
}

namespace fftrig::bench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(plan_sample, seconds, first_launch_s, profile)

namespace {

using verify::message;
using verify::status;

constexpr char const* preparer_role = "plan-study-preparer";
constexpr char const* cold_role = "plan-study-cold";

class preparing_server {
  public:
    explicit preparing_server(std::vector<library> const& built) : built_(built) {}

    message operator()(message const& request, verify::announcer const& /*announce*/) {
        message const& verb = request.at("verb");
        if (verb == "open") {
            verifier_.emplace(verify::open_device(request.at("device")));
            return {};
        }
        return verb == "execute" ? message{{"seconds", time_execution()}} : message(judge(request));
    }

  private:
    verify::outcome judge(message const& request) {
        any_transform const transform =
            parse_transform(request.at("descriptor").get<std::string>());
        verify::device& dev = verifier_->dev();
        if (std::string const reason = verify::obstacle(transform, dev.description());
            !reason.empty()) {
            return {status::unsupported, reason};
        }
        try {
            if (request.at("verb") == "enter") {
                return enter(transform);
            }
            return prepare(library_named(built_, request.at("library")), request.at("mode"),
                           transform, request.at("folder"));
        } catch (bad_configuration const& refusal) {
            return {status::unsupported, refusal.what()};
        }
    }

    verify::outcome prepare(library const& l, plan_mode mode, any_transform const& transform,
                            std::string const& folder) {
        verify::trial trial = verifier_->make_trial(transform);
        jit_cache_all memory;
        problem const p{verifier_->dev(), transform,      trial.input(),
                        trial.output(),   trial.filter(), &memory};
        auto const check = [&](plan_mode checked) {
            auto const plan = in_mode(l, checked, folder).plan(p);
            verify::outcome result =
                trial.judge([&] { plan->execute_for_checking(); },
                            l.is_ours() ? verify::our_standard : verify::peer_standard);
            if (result.status != status::ok) {
                result.reason = to_string(checked) + (": " + result.reason);
            }
            return result;
        };
        if (is_stored(mode)) {
            store_plan(l, mode, p, folder);
            return check(mode);
        }
        // For a peer, `memory` is the same call again.
        verify::outcome const first = check(plan_mode::jit);
        return first.status == status::ok && l.is_ours() ? check(plan_mode::memory) : first;
    }

    verify::outcome enter(any_transform const& transform) {
        verify::trial trial = verifier_->make_trial(transform);
        full_size_ = fftrig_library().plan(
            {verifier_->dev(), transform, trial.input(), trial.output(), trial.filter()});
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

    message operator()(message const& request, verify::announcer const& announce) {
        message const& verb = request.at("verb");
        if (verb == "open") {
            probe_.emplace(request.at("device").get<std::string>());
        } else if (verb == "aim") {
            probe_->aim_at(parse_transform(request.at("descriptor").get<std::string>()));
        } else if (verb == "plan") {
            return {{"samples", time_plan(request)}};
        } else {
            return {{"seconds", time_compiling(request.at("programs"), announce)}};
        }
        return {};
    }

  private:
    std::vector<plan_sample> time_plan(message const& request) {
        library const& l = library_named(built_, request.at("library"));
        auto const mode = request.at("mode").get<plan_mode>();
        library const planner = in_mode(l, mode, request.at("folder"));
        return mode == plan_mode::memory ? probe_->time_again(planner)
                                         : std::vector{probe_->time_first(planner)};
    }

    double time_compiling(std::vector<std::string> const& programs,
                          verify::announcer const& announce) {
        verify::device& dev = probe_->dev();
        bool const is_cuda = dev.description().language() == source_language::cuda;
        dev.compile_to_native(is_cuda ? "__global__ void start() {}" : "kernel void start() {}");
        double seconds = 0;
        for (std::string const& source : programs) {
            announce("compiling");
            seconds += seconds_for([&] { dev.compile_to_native(source); });
        }
        return seconds;
    }

    std::vector<library> const& built_;
    std::optional<plan_probe> probe_;
};

/// Every cache as it ships, but in a home of its own, so that it starts empty and the user's stays
/// as it is.
verify::worker_options options_at_home(study_site const& site, std::filesystem::path const& home) {
    auto environment = cold_environment();
    for (auto& [name, value] : environment) {
        value.reset();
    }
    std::filesystem::create_directories(home);
    environment["XDG_CACHE_HOME"] = home;
    environment["POCL_CACHE_DIR"] = home / "pocl";
    environment["CUDA_CACHE_PATH"] = home / "cuda";
    environment["CUPY_CACHE_DIR"] = home / "cupy";
    environment["CUDA_DEVICE_MAX_CONNECTIONS"] = "1";
    return {cold_role, site.timeout, environment};
}

verify::worker_options options_for(char const* role, study_site const& site) {
    auto environment = cold_environment();
    if (role == preparer_role) {
        // It compiles each kernel several times over, and is not timed.
        std::erase_if(environment, [](auto const& change) { return change.second.has_value(); });
        environment["FFTRIG_CACHE"] = "off";
    } else {
        // With its cache off PoCL still writes files, which a killed process leaves behind. It
        // also removes those of other processes that loaded the same binary into the same folder.
        static std::atomic<unsigned> processes = 0;
        environment["POCL_CACHE_DIR"] = site.scratch / "pocl" / std::to_string(processes++);
        environment["CUDA_DEVICE_MAX_CONNECTIONS"] = "1"; // Such a context starts sooner.
    }
    return {role, site.timeout, environment};
}

} // namespace

preparer::preparer(study_site const& site) : worker_(options_for(preparer_role, site)) {
    worker_.ask({{"verb", "open"}, {"device", site.device_id}});
}

verify::outcome preparer::prepare(std::string const& library, plan_mode mode,
                                  any_transform const& transform, std::string const& folder) {
    return worker_
        .ask({{"verb", "prepare"},
              {"descriptor", transform.to_string()},
              {"library", library},
              {"mode", mode},
              {"folder", folder}})
        .get<verify::outcome>();
}

verify::outcome preparer::prepare_execution(any_transform const& transform) {
    return worker_.ask({{"verb", "enter"}, {"descriptor", transform.to_string()}})
        .get<verify::outcome>();
}

double preparer::time_execution() {
    return worker_.ask({{"verb", "execute"}}).at("seconds");
}

cold_process::cold_process(study_site const& site, std::filesystem::path const& home)
    : worker_(home.empty() ? options_for(cold_role, site) : options_at_home(site, home)) {
    worker_.ask({{"verb", "open"}, {"device", site.device_id}});
}

void cold_process::aim_at(any_transform const& transform) {
    worker_.ask({{"verb", "aim"}, {"descriptor", transform.to_string()}});
}

std::vector<plan_sample> cold_process::time_plan(std::string const& library, plan_mode mode,
                                                 std::string const& folder) {
    return worker_.ask({{"verb", "plan"}, {"library", library}, {"mode", mode}, {"folder", folder}})
        .at("samples");
}

double cold_process::time_compiling(std::vector<std::string> const& programs) {
    return worker_.ask({{"verb", "compile"}, {"programs", programs}}).at("seconds");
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
