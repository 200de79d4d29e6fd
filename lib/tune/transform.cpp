#include "fftrig/tune/transform.hpp"

#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"
#include "fftrig/layout.hpp"
#include "fftrig/parser.hpp"
#include "runtime/admission.hpp"
#include "tune/engine.hpp"
#include "tune/median.hpp"
#include "tune/schedule_launcher.hpp"
#include "tune/schedule_space.hpp"

namespace fftrig::tune {

namespace {

constexpr int final_rounds = 3;
/// A smaller gain may be noise, and is not worth a schedule that few have run.
constexpr double least_speed_up = 1.02;
/// Most settings repeat another's kernels, and there are far too many to plan them all.
constexpr std::size_t most_repeats = 300;

void require_data(configuration const& cfg, transform_data const& data) {
    if (output_layout(cfg).size() == 0) {
        throw bad_configuration(concat(cfg.to_string(), ": an empty batch cannot be tuned"));
    }
    for (auto const& [given, side] :
         {std::pair(data.input, input_layout(cfg)), std::pair(data.output, output_layout(cfg))}) {
        if (given.what != argument::kind::user_buffer || given.bytes < side.span_bytes()) {
            throw std::invalid_argument(
                concat(cfg.to_string(), ": needs a user_buffer of ", side.span_bytes(), " bytes"));
        }
    }
}

std::string identity_of(setting const& s, configuration const& cfg, device_info const& info) {
    try {
        return fingerprint(schedule_with(s, cfg, info));
    } catch (bad_configuration const&) {
        return fingerprint({}); // The first of these fails to build, and the rest are repeats.
    }
}

/// Only those that make a difference, so that a reader can see what helped.
setting essential_choices(setting choices, configuration const& cfg, device_info const& info) {
    std::string const kernels = identity_of(choices, cfg, info);
    for (auto const& [name, value] : std::map(choices.values)) {
        choices.values.erase(name);
        if (identity_of(choices, cfg, info) != kernels) {
            choices.values[name] = value;
        }
    }
    return choices;
}

computation computation_of(configuration const& cfg, transform_data const& data, device& dev) {
    device_info const& info = dev.properties().info;
    return {.space = schedule_space(cfg, info),
            .arguments = schedule_arguments(data.input, data.output),
            .make_candidate =
                [&](setting const& s) {
                    return schedule_candidate(cfg, schedule_with(s, cfg, info), data.input,
                                              data.output, dev);
                },
            .validate = data.validate,
            .identify = [&](setting const& s) { return identity_of(s, cfg, info); }};
}

struct finalist {
    setting choices;
    std::vector<double> times = {};
};

/// The least of many noisy times flatters, so the choice is made on new ones. A failure counts as
/// an endless time for good.
void time_in_turns(tuner& search, std::vector<finalist>& finalists) {
    for (int round = 0; round < final_rounds; ++round) {
        for (finalist& f : finalists) {
            result const r = search.measure(f.choices);
            if (r.status == status::ok) {
                f.times.push_back(r.seconds);
            } else {
                f.times.assign(final_rounds + 1, std::numeric_limits<double>::infinity());
            }
        }
    }
}

void enter(std::vector<finalist>& finalists, setting const& choices) {
    if (std::none_of(finalists.begin(), finalists.end(),
                     [&](finalist const& f) { return f.choices == choices; })) {
        finalists.push_back({choices});
    }
}

/// The first finalist is the default.
finalist const& winner_of(std::vector<finalist> const& finalists) {
    finalist const& fastest = *std::min_element(
        finalists.begin(), finalists.end(),
        [](finalist const& a, finalist const& b) { return median(a.times) < median(b.times); });
    bool const is_worth_it = median(fastest.times) * least_speed_up <= median(finalists[0].times);
    return is_worth_it ? fastest : finalists[0];
}

void require_default_to_work(configuration const& cfg, tuner const& search) {
    if (result const& usual = search.results().front(); usual.status != status::ok) {
        throw std::runtime_error(concat(cfg.to_string(), ": the default schedule: ",
                                        to_string(usual.status), ": ", usual.message));
    }
}

} // namespace

tuning_entry tune_transform(compute_device const& device, configuration const& cfg,
                            transform_data const& data, search_options options,
                            tuning_file const& earlier) {
    fftrig::device& dev = device.back_end().base();
    admit(cfg, dev.properties(), {});
    require_data(cfg, data);
    tuning_entry entry{
        .device_id = device.id(), .device = device.info(), .descriptor = cfg.to_string()};
    computation const what = computation_of(cfg, data, dev);
    setting const usual = what.space.at(0);

    std::vector<finalist> finalists{{usual}};
    if (auto const* const before = earlier.find(cfg, entry.device, entry.device_id);
        before != nullptr && !is_stale(*before)) {
        setting resumed = before->choices;
        resumed.values.insert(usual.values.begin(), usual.values.end());
        enter(finalists, resumed);
        entry.tried = before->tried;
        options.skip.insert(entry.tried.begin(), entry.tried.end());
        options.seed += entry.tried.size(); // The same seed would begin with all the repeats.
    }
    options.stop.repeats = std::min(options.stop.repeats, most_repeats);

    tuner search(device, what, std::move(options));
    for (finalist const& f : finalists) {
        search.measure(f.choices);
        require_default_to_work(cfg, search);
    }
    enter(finalists, search.tune().value().setting);
    time_in_turns(search, finalists);
    require_default_to_work(cfg, search);

    finalist const& winner = winner_of(finalists);
    entry.choices = essential_choices(winner.choices, cfg, entry.device);
    // As `is_stale` will see it, without callbacks and scaling.
    entry.kernels = fingerprint(
        schedule_with(entry.choices, parse_fft_descriptor(entry.descriptor), entry.device));
    entry.seconds = median(winner.times);
    entry.default_seconds = median(finalists[0].times);
    for (result const& r : search.results()) {
        entry.tried.insert(r.identity);
    }
    return entry;
}

} // namespace fftrig::tune
