#include "fftrig/tune/transform.hpp"

#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"
#include "planner/tunable.hpp"
#include "runtime/limits.hpp"
#include "tune/median.hpp"
#include "tune/schedule_launcher.hpp"

namespace fftrig::tune {

namespace {

constexpr int final_rounds = 3;
/// A smaller gain may be noise, and is not worth a schedule that few have run.
constexpr double least_speed_up = 1.02;
/// Most settings repeat another's kernels, and there are far too many to plan them all.
constexpr std::size_t most_repeats = 300;

void require_data(problem const& p, transform_data const& data) {
    if (p.is_empty()) {
        throw bad_configuration(concat(descriptor_of(p), ": an empty batch cannot be tuned"));
    }
    auto const require = [&](argument const& given, storage const& array, bool is_needed) {
        u64 const bytes = given.offset + array.span_bytes() - array.bytes_before();
        if (is_needed && (given.what != argument::kind::user_buffer || given.bytes < bytes)) {
            throw std::invalid_argument(
                concat(descriptor_of(p), ": needs a user_buffer of ", bytes, " bytes"));
        }
    };
    require(data.input, storage_of(p, side::in), true);
    require(data.output, storage_of(p, side::out), true);
    require(data.input_imaginary, storage_of(p, side::in), p.in.element.is_split);
    require(data.output_imaginary, storage_of(p, side::out), p.out.element.is_split);
    require(data.filter, filter_storage(p), p.has_filter());
}

std::string identity_of(setting const& s, problem const& p, device_info const& info) {
    try {
        return blueprint_with(s, p, {info})->fingerprint();
    } catch (bad_configuration const&) {
        return "00000000"; // The first of these fails to build, and the rest are repeats.
    }
}

/// Only those that make a difference, so that a reader can see what helped.
setting essential_choices(setting choices, problem const& p, device_info const& info) {
    std::string const kernels = identity_of(choices, p, info);
    for (auto const& [name, value] : std::map(choices.values)) {
        choices.values.erase(name);
        if (identity_of(choices, p, info) != kernels) {
            choices.values[name] = value;
        }
    }
    return choices;
}

computation computation_of(problem const& p, transform_data const& data, engine const& on) {
    machine const& info = on.device->properties().info;
    std::vector<tunable> knobs = tunables(default_target(p, class_of(p, info), info).prefer);
    // An exhaustive search turns the first knobs fastest, and gives up after many repeats.
    std::stable_partition(
        knobs.begin(), knobs.end(), [&, usual = identity_of({}, p, info)](tunable const& t) {
            return std::any_of(t.values.begin() + 1, t.values.end(), [&](u64 value) {
                return identity_of({{{t.name, value}}}, p, info) != usual;
            });
        });
    space all;
    for (tunable const& t : knobs) {
        all.add(t.name, t.values);
    }
    return {.space = all,
            .arguments = {{"input", data.input}, {"output", data.output}},
            .make_candidate =
                [&, p](setting const& s) {
                    return schedule_candidate(p, blueprint_with(s, p, info), data, on);
                },
            .validate = data.validate,
            .identify = [&](setting const& s) { return identity_of(s, p, info); }};
}

struct finalist {
    setting choices;
    std::vector<double> times = {};
};

/// The least of many noisy times flatters, so the choice is made on new ones. Drops those that
/// fail.
void time_in_turns(tuner& search, std::vector<finalist>& finalists) {
    auto const has_failed = [&](finalist const& f) {
        return std::ranges::any_of(search.results(), [&](result const& r) {
            return r.setting == f.choices && r.status != status::ok;
        });
    };
    for (int round = 0; round < final_rounds; ++round) {
        for (finalist& f : finalists) {
            if (!has_failed(f)) {
                f.times.push_back(search.measure(f.choices).seconds);
            }
        }
    }
    std::erase_if(finalists, has_failed);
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

void require_default_to_work(problem const& p, tuner const& search) {
    if (result const& usual = search.results().front(); usual.status != status::ok) {
        throw std::runtime_error(concat(descriptor_of(p), ": the default schedule: ",
                                        to_string(usual.status), ": ", usual.message));
    }
}

template <typename News>
void notify(std::function<void(News const&)> const& listener, News const& news) {
    if (listener) {
        listener(news);
    }
}

/// Keeps a transform's entry up to date with the search's results.
class findings {
  public:
    findings(problem const& p, tuning_entry start) : problem_(p), entry_(std::move(start)) {}

    [[nodiscard]] bool has_tried(setting const& s) const {
        return entry_.tried.contains(identity_of(s, problem_, entry_.device));
    }

    void add(result const& r) {
        entry_.tried.insert(r.identity);
        if (r.status != status::ok) {
            entry_.failed.insert(r.identity);
        }
    }

    [[nodiscard]] tuning_entry decided_among(std::vector<finalist> const& finalists) {
        finalist const& winner = winner_of(finalists);
        if (last_winner_ != winner.choices) { // This takes many plannings.
            last_winner_ = winner.choices;
            entry_.choices = essential_choices(winner.choices, problem_, entry_.device);
            // As `is_stale` will see it, without callbacks and scaling.
            entry_.kernels =
                identity_of(entry_.choices, parse_problem(entry_.descriptor), entry_.device);
        }
        entry_.seconds = median(winner.times);
        entry_.default_seconds = median(finalists[0].times);
        return entry_;
    }

    /// `results` begins with the default's, once there is one.
    [[nodiscard]] checkpoint before(std::vector<setting> const& suspects,
                                    std::vector<result> const& results) {
        std::string const culprit =
            suspects.size() == 1 ? identity_of(suspects[0], problem_, entry_.device) : "";
        if (results.empty() || culprit == results[0].identity) {
            return {};
        }
        std::vector<finalist> survivors;
        for (result const& r : results) {
            if (r.status == status::ok && r.identity != culprit) {
                survivors.push_back({r.setting, {r.seconds}});
            }
        }
        checkpoint reached{suspects, decided_among(survivors)};
        if (!culprit.empty()) {
            reached.entry.tried.insert(culprit);
            reached.entry.failed.insert(culprit);
        }
        return reached;
    }

  private:
    problem const& problem_;
    tuning_entry entry_;
    std::optional<setting> last_winner_;
};

} // namespace

tuning_entry tune_transform(compute_device const& device, any_transform const& transform,
                            transform_data const& data, search_options options,
                            resumption const& resume) {
    problem const& p = transform.get();
    device_properties const& limits = device.back_end().device->properties();
    machine const on = require_fit(p, limits, {});
    require_fit(p, *list_launches(blueprint_with({}, p, on)), limits, {});
    require_data(p, data);
    tuning_entry start{
        .device_id = device.id(), .device = device.info(), .descriptor = descriptor_of(p)};
    computation const what = computation_of(p, data, device.back_end());
    setting const usual = what.space.at(0);

    std::vector<finalist> finalists{{usual}};
    if (auto const* const before =
            resume.earlier.find_measured(transform, start.device, start.device_id);
        before != nullptr && !is_stale(*before)) {
        setting resumed = before->choices;
        resumed.values.insert(usual.values.begin(), usual.values.end());
        enter(finalists, resumed);
        start.tried = before->tried;
        start.failed = before->failed;
        options.skip.insert(start.tried.begin(), start.tried.end());
        options.seed += start.tried.size(); // The same seed would begin with all the repeats.
    }
    findings found(p, std::move(start));
    std::vector<setting> suspects = resume.suspects;
    std::erase_if(suspects, [&](setting const& s) { return found.has_tried(s); });
    options.stop.candidates -= std::min(options.stop.candidates, suspects.size());
    options.stop.repeats = std::min(options.stop.repeats, most_repeats);

    std::optional<tuner> search;
    options.on_start = [&, theirs = options.on_start](std::vector<setting> const& at_work) {
        notify(theirs, at_work);
        if (resume.on_checkpoint) {
            resume.on_checkpoint(found.before(at_work, search->results()));
        }
    };
    options.on_result = [&, theirs = options.on_result](result const& r) {
        notify(theirs, r);
        notify(resume.on_checkpoint, checkpoint{});
        require_default_to_work(p, *search);
        found.add(r);
    };
    search.emplace(device, what, std::move(options));
    for (finalist const& f : finalists) {
        search->measure(f.choices);
    }
    for (setting const& s : suspects) {
        search->measure(s);
    }
    enter(finalists, search->tune().value().setting);
    time_in_turns(*search, finalists);
    return found.decided_among(finalists);
}

} // namespace fftrig::tune
