#include "verify/tool/tune.hpp"

#include "verify/check/verifier.hpp"
#include "verify/device/catalogue.hpp"
#include "verify/device/compute_device.hpp"
#include "verify/process/worker.hpp"
#include "verify/usage_error.hpp"

#include <fftrig/bad_configuration.hpp>
#include <fftrig/parser.hpp>
#include <fftrig/tune/transform.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

namespace fftrig::verify {
namespace {

using clock = std::chrono::steady_clock;

/// With less, a transform's turn would go on its reference and its default schedule.
constexpr double least_share_s = 5;

/// One transform's search, as the worker process gets it.
struct turn {
    std::string device;
    configuration cfg;
    std::string earlier; ///< The text of a tuning file with its entry, if it has one.
    clock::time_point end;
    tune::search_options search;
};

message request_for(configuration const& cfg, tune::tuning_entry const* earlier,
                    std::string const& device, double share_s, tune_options const& options) {
    tune::tuning_file known;
    if (earlier != nullptr) {
        known.put(*earlier);
    }
    return message({device, cfg.to_string(), known.to_string(), options.strategy})
        .put(share_s)
        .put(options.seed)
        .put(options.candidates)
        .put(options.jobs);
}

turn read_turn(message& request) {
    std::map<std::string, tune::strategy> const strategies{
        {"exhaustive", tune::strategy::exhaustive},
        {"random", tune::strategy::random},
        {"local", tune::strategy::local}};
    turn t{request.take_text(),
           parse_fft_descriptor(request.take_text()),
           request.take_text(),
           {},
           {}};
    t.search.strategy = strategies.at(request.take_text());
    t.end =
        clock::now() + std::chrono::duration_cast<clock::duration>(seconds(request.take_number()));
    t.search.seed = static_cast<std::uint64_t>(request.take_number());
    t.search.stop.candidates = static_cast<std::size_t>(request.take_number());
    t.search.jobs = static_cast<unsigned>(request.take_number());
    return t;
}

/// Each candidate must pass the checks of `fftrig verify`.
tune::tuning_entry take_turn(turn t, verifier& v, announcer const& announce) {
    trial data = v.make_trial(t.cfg);
    auto const validate = [&](tune::compute_interface& queues, std::function<void()> const& run) {
        announce(queues.current_setting().to_string());
        std::string fault = data.judge([&] {
                                    v.dev().finish();
                                    run();
                                })
                                .reason;
        data.reset(); // The checks leave NaN behind, on which no time should be taken.
        v.dev().finish();
        return fault;
    };
    t.search.on_result = [&](tune::result const& r) {
        if (r.status != tune::status::ok) {
            fmt::print(stderr, "{}: rejected {}: {}: {}\n", t.cfg.to_string(),
                       r.setting.to_string(), to_string(r.status), r.message);
        }
    };
    t.search.stop.seconds = seconds(t.end - clock::now()).count();
    tune::tuning_entry entry = tune::tune_transform(
        compute_device_of(v.dev()), t.cfg,
        {as_argument(data.input(), v.dev()), as_argument(data.output(), v.dev()), validate},
        t.search, tune::tuning_file::parse(t.earlier, "the earlier entry"));
    entry.device_name = v.dev().description().name;
    return entry;
}

/// Gives each transform a turn in a worker process, and saves the file after each.
class campaign {
  public:
    explicit campaign(tune_options const& options)
        : options_(options), dev_(choose_device(options.device)),
          device_id_(compute_device_of(*open_device(dev_.id)).id()) {
        // So that a damaged or unwritable file shows before the search, and not after it.
        tune::update_tuning_file(options.out, [&](tune::tuning_file& file) { file_ = file; });
    }

    int run(std::vector<sweep_case> const& cases) {
        std::vector<configuration> const order = in_turn(cases);
        std::size_t done = 0;
        for (; done < order.size() && seconds_left() > 0; ++done) {
            double const share = seconds_left() / static_cast<double>(order.size() - done);
            fmt::print(stderr, "[{}/{}] {}\n", done + 1, order.size(), order[done].to_string());
            tune_one(order[done], std::min(std::max(share, least_share_s), seconds_left()));
        }
        fmt::print("{} ({}): {} tuned, {} failed, {} left for the next run; the file is {}\n",
                   dev_.id, dev_.name, tuned_, failed_, order.size() - done, options_.out);
        if (failed_ == 0 && tuned_ == 0 && done == order.size()) {
            throw usage_error("nothing was tuned: no case can run on this device");
        }
        return failed_ > 0 ? exit_wrong_result : exit_fine;
    }

  private:
    [[nodiscard]] double seconds_left() const {
        return options_.budget_s - seconds(clock::now() - began_).count();
    }

    [[nodiscard]] tune::tuning_entry const* earlier(configuration const& cfg) const {
        return file_.find(cfg, dev_.info, device_id_);
    }

    /// Those that have had the least search come first, and among them those called most. An entry
    /// serves every K, so each shape is tuned once, at its largest batch that the device holds.
    [[nodiscard]] std::vector<configuration> in_turn(std::vector<sweep_case> const& cases) const {
        struct shape {
            configuration cfg;
            double calls = 0;
            std::size_t tried = 0;
        };
        std::vector<shape> shapes;
        std::map<std::string, std::size_t> places;
        for (sweep_case const& c : cases) {
            if (std::string const reason = obstacle(c.cfg, dev_); !reason.empty()) {
                print_row(c.cfg, "unsupported: " + reason);
                continue;
            }
            std::size_t const batch_axis = c.cfg.dim + 1;
            configuration single = c.cfg;
            single.shape[batch_axis] = 1;
            auto const [place, is_new] = places.emplace(single.to_string(), shapes.size());
            if (is_new) {
                auto const* const entry = earlier(c.cfg);
                shapes.push_back(
                    {c.cfg, 0, entry == nullptr || is_stale(*entry) ? 0 : entry->tried.size()});
            }
            shape& s = shapes[place->second];
            s.cfg.shape[batch_axis] = std::max(s.cfg.shape[batch_axis], c.cfg.shape[batch_axis]);
            s.calls += static_cast<double>(c.calls);
        }
        std::stable_sort(shapes.begin(), shapes.end(), [](shape const& a, shape const& b) {
            return std::pair(a.tried, b.calls) < std::pair(b.tried, a.calls);
        });
        std::vector<configuration> order(shapes.size());
        std::transform(shapes.begin(), shapes.end(), order.begin(), [](auto& s) { return s.cfg; });
        return order;
    }

    void tune_one(configuration const& cfg, double share_s) {
        if (!process_) {
            process_.emplace(worker_options{"tune",
                                            seconds(options_.timeout_s),
                                            {{"FFTRIG_TUNING", {}}, {"FFTRIG_RECORD", {}}}});
        }
        try {
            message reply =
                process_->ask(request_for(cfg, earlier(cfg), dev_.id, share_s, options_));
            if (outcome const result = reply.take_outcome(); result.status == status::ok) {
                keep(cfg, tune::tuning_file::parse(reply.take_text(), "the new entry"));
            } else {
                print_row(cfg, "unsupported: " + result.reason);
            }
        } catch (worker_failure const& failure) {
            std::string const& choices = process_->activity();
            print_row(cfg, fmt::format("failed: {}{}", failure.what(),
                                       choices.empty() ? "" : "; last tried: " + choices));
            process_.reset();
            ++failed_;
        }
    }

    void keep(configuration const& cfg, tune::tuning_file const& found) {
        tune::tuning_entry const& entry = *found.find(cfg, dev_.info, std::nullopt);
        tune::update_tuning_file(options_.out, [&](tune::tuning_file& file) { file.put(entry); });
        print_row(
            cfg, fmt::format("{:9.1f} us -> {:9.1f} us  {:.2f}x  {:4} tried  {}",
                             entry.default_seconds * 1e6, entry.seconds * 1e6,
                             entry.default_seconds / entry.seconds, entry.tried.size(),
                             entry.choices.values.empty() ? "default" : entry.choices.to_string()));
        ++tuned_;
    }

    static void print_row(configuration const& cfg, std::string const& text) {
        fmt::print("{:<28} {}\n", cfg.to_string(), text);
        std::fflush(stdout);
    }

    tune_options const& options_;
    clock::time_point began_ = clock::now();
    device_description dev_;
    std::uint64_t device_id_;
    tune::tuning_file file_;
    std::optional<worker> process_;
    std::size_t tuned_ = 0;
    std::size_t failed_ = 0;
};

int merge_files(tune_options const& options) {
    tune::tuning_file all;
    for (std::string const& path : options.merge) {
        all.merge(tune::tuning_file::load(path));
    }
    tune::update_tuning_file(options.out, [&](tune::tuning_file& file) { file.merge(all); });
    return exit_fine;
}

} // namespace

int run_tune(tune_options const& options) {
    if (!options.merge.empty()) {
        return merge_files(options);
    }
    auto const cases = select_cases(options.cases);
    return campaign(options).run(cases);
}

void serve_tune() {
    std::optional<verifier> v;
    serve([&](message& request, announcer const& announce) {
        turn const t = read_turn(request);
        if (!v) {
            v.emplace(open_device(t.device));
        }
        try {
            tune::tuning_file found;
            found.put(take_turn(t, *v, announce));
            return message().put(outcome{}).put(found.to_string());
        } catch (bad_configuration const& refusal) {
            return message().put(outcome{status::unsupported, refusal.what()});
        }
    });
}

} // namespace fftrig::verify
