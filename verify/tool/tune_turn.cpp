#include "verify/tool/tune_turn.hpp"

#include "verify/check/verifier.hpp"
#include "verify/device/catalogue.hpp"
#include "verify/device/compute_device.hpp"
#include "verify/tool/tune.hpp"

#include <fftrig/bad_configuration.hpp>
#include <fftrig/parser.hpp>

#include <fmt/core.h>

#include <sstream>

namespace fftrig::verify {
namespace {

std::string file_with(std::optional<tune::tuning_entry> const& entry) {
    tune::tuning_file file;
    if (entry) {
        file.put(*entry);
    }
    return file.to_string();
}

tune::tuning_file parse_sent_file(std::string const& text) {
    return tune::tuning_file::parse(text, "a message between processes");
}

/// A line for each, and then an empty one.
std::string print_settings(std::vector<tune::setting> const& settings) {
    std::string text;
    for (tune::setting const& s : settings) {
        text += s.to_string() + '\n';
    }
    return text + '\n';
}

std::vector<tune::setting> read_settings(std::istream& lines) {
    std::vector<tune::setting> settings;
    for (std::string line; std::getline(lines, line) && !line.empty();) {
        tune::setting& s = settings.emplace_back();
        std::istringstream words(line);
        for (std::string name; std::getline(words >> std::ws, name, '=');) {
            words >> s.values[name];
        }
    }
    return settings;
}

tune::search_options read_search(message& request) {
    std::map<std::string, tune::strategy> const strategies{
        {"exhaustive", tune::strategy::exhaustive},
        {"random", tune::strategy::random},
        {"local", tune::strategy::local}};
    return {.strategy = strategies.at(request.take_text()),
            .seed = static_cast<std::uint64_t>(request.take_number()),
            .stop = {.candidates = static_cast<std::size_t>(request.take_number()),
                     .seconds = request.take_number()},
            .jobs = static_cast<unsigned>(request.take_number())};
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

tune::tuning_entry search_as_asked(message& request, verifier& v, announcer const& announce) {
    auto const began = std::chrono::steady_clock::now();
    configuration const cfg = parse_fft_descriptor(request.take_text());
    tune::resumption resume{parse_sent_file(request.take_text())};
    std::istringstream suspects(request.take_text());
    resume.suspects = read_settings(suspects);
    resume.on_checkpoint = [&](tune::checkpoint const& reached) {
        announce(reached.suspects.empty()
                     ? ""
                     : print_settings(reached.suspects) + file_with(reached.entry));
    };
    tune::search_options search = read_search(request);
    search.on_result = [&](tune::result const& r) {
        if (r.status != tune::status::ok) {
            // If the candidate has spoilt the context, this throws, and a new worker takes over.
            v.dev().finish();
            fmt::print(stderr, "{}: rejected {}: {}: {}\n", cfg.to_string(), r.setting.to_string(),
                       to_string(r.status), r.message);
        }
    };

    trial data = v.make_trial(cfg);
    search.stop.seconds -= seconds(std::chrono::steady_clock::now() - began).count();
    return tune::tune_transform(compute_device_of(v.dev()), cfg,
                                {as_argument(data.input(), v.dev()),
                                 as_argument(data.output(), v.dev()), checks_of(data, v.dev())},
                                search, resume);
}

} // namespace

tune::tuning_entry take_turn(worker& process, turn const& t) {
    message reply = process.ask(message({t.device.id, t.cfg.to_string(), file_with(t.earlier),
                                         print_settings(t.suspects), t.strategy})
                                    .put(t.seed)
                                    .put(static_cast<double>(t.candidates))
                                    .put(t.seconds)
                                    .put(t.jobs));
    if (outcome const result = reply.take_outcome(); result.status != status::ok) {
        throw bad_configuration(result.reason);
    }
    return *parse_sent_file(reply.take_text()).find(t.cfg, t.device.info, std::nullopt);
}

tune::checkpoint last_checkpoint(worker const& process, turn const& t) {
    std::istringstream lines(process.activity());
    tune::checkpoint reached{read_settings(lines)};
    if (!reached.suspects.empty()) {
        std::string const rest(std::istreambuf_iterator<char>(lines), {});
        reached.entry = *parse_sent_file(rest).find(t.cfg, t.device.info, std::nullopt);
    }
    return reached;
}

void serve_tune() {
    std::optional<verifier> v;
    serve([&](message& request, announcer const& announce) {
        if (std::string const device = request.take_text(); !v) {
            v.emplace(open_device(device));
        }
        try {
            return message().put(outcome{}).put(file_with(search_as_asked(request, *v, announce)));
        } catch (bad_configuration const& refusal) {
            return message().put(outcome{status::unsupported, refusal.what()});
        }
    });
}

} // namespace fftrig::verify
