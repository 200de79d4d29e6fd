#include "harness/tool/tune_worker.hpp"

#include "harness/device/catalogue.hpp"
#include "harness/device/device.hpp"
#include "harness/tool/tune.hpp"
#include "verify/check/verifier.hpp"

#include <fftrig/bad_configuration.hpp>
#include <fftrig/parser.hpp>

#include <fmt/core.h>

namespace fftrig::tune {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(setting, values)
}

namespace fftrig::verify {
namespace {

std::string file_with(std::optional<tune::tuning_entry> const& entry) {
    tune::tuning_file file;
    if (entry) {
        file.put(*entry);
    }
    return file.to_string();
}

tune::tuning_file parse_sent_file(message const& text) {
    return tune::tuning_file::parse(text.get<std::string>(), "a message between processes");
}

tune::tuning_entry entry_in(message const& reply, search_request const& request) {
    return *parse_sent_file(reply.at("entry"))
                .find(request.transform, request.device.info, std::nullopt);
}

tune::search_options read_search(message const& request) {
    std::map<std::string, tune::strategy> const strategies{
        {"exhaustive", tune::strategy::exhaustive},
        {"random", tune::strategy::random},
        {"local", tune::strategy::local}};
    return {.strategy = strategies.at(request.at("strategy").get<std::string>()),
            .seed = request.at("seed"),
            .stop = {.candidates = request.at("candidates"), .seconds = request.at("seconds")},
            .jobs = request.at("jobs")};
}

/// Each candidate must pass the checks of `fftrig verify`.
tune::validator checks_of(trial& data, device& dev) {
    return [&](tune::compute_interface&, std::function<void()> const& run) {
        outcome const found = data.judge([&] {
            dev.finish();
            run();
        });
        data.reset(); // The checks leave NaN behind, on which no time should be taken.
        dev.finish();
        return found.reason;
    };
}

tune::tuning_entry search_as_asked(message const& request, verifier& v, announcer const& announce) {
    auto const began = std::chrono::steady_clock::now();
    any_transform const transform = parse_transform(request.at("descriptor").get<std::string>());
    tune::resumption resume{parse_sent_file(request.at("earlier"))};
    request.at("suspects").get_to(resume.suspects);
    resume.on_checkpoint = [&](tune::checkpoint const& reached) {
        announce(reached.suspects.empty() ? message()
                                          : message{{"suspects", reached.suspects},
                                                    {"entry", file_with(reached.entry)}});
    };
    tune::search_options search = read_search(request);
    search.on_result = [&](tune::result const& r) {
        if (r.status != tune::status::ok) {
            // If the candidate has spoilt the context, this throws, and a new worker takes over.
            v.dev().finish();
            fmt::print(stderr, "{}: rejected {}: {}: {}\n", transform.to_string(),
                       r.setting.to_string(), to_string(r.status), r.message);
        }
    };

    trial data = v.make_trial(transform);
    search.stop.seconds -= seconds(std::chrono::steady_clock::now() - began).count();
    device& dev = v.dev();
    array_place const in = place_of(transform.get(), side::in);
    array_place const out = place_of(transform.get(), side::out);
    return tune::tune_transform(
        dev.compute_device(), transform,
        {dev.as_argument(data.input(), in.origin), dev.as_argument(data.output(), out.origin),
         checks_of(data, dev), dev.as_argument(data.filter()),
         dev.as_argument(data.input(), in.origin + in.imaginary_distance),
         dev.as_argument(data.output(), out.origin + out.imaginary_distance)},
        search, resume);
}

} // namespace

tune::tuning_entry search_in(worker& process, search_request const& request) {
    message const reply = process.ask({{"device", request.device.id},
                                       {"descriptor", request.transform.to_string()},
                                       {"earlier", file_with(request.earlier)},
                                       {"suspects", request.suspects},
                                       {"strategy", request.strategy},
                                       {"seed", request.seed},
                                       {"candidates", request.candidates},
                                       {"seconds", request.seconds},
                                       {"jobs", request.jobs}});
    if (reply.contains("refusal")) {
        throw bad_configuration(reply.at("refusal").get<std::string>());
    }
    return entry_in(reply, request);
}

tune::checkpoint last_checkpoint(worker const& process, search_request const& request) {
    message const& reached = process.activity();
    if (reached.is_null()) {
        return {};
    }
    return {reached.at("suspects").get<std::vector<tune::setting>>(), entry_in(reached, request)};
}

void serve_tune() {
    std::optional<verifier> v;
    serve([&](message const& request, announcer const& announce) -> message {
        if (!v) {
            v.emplace(open_device(request.at("device")));
        }
        try {
            return {{"entry", file_with(search_as_asked(request, *v, announce))}};
        } catch (bad_configuration const& refusal) {
            return {{"refusal", refusal.what()}};
        }
    });
}

} // namespace fftrig::verify
