#include "harness/tool/tune.hpp"
#include "planner/work_class.hpp"

#include "harness/device/catalogue.hpp"
#include "harness/device/device.hpp"
#include "harness/tool/tune_worker.hpp"
#include "harness/usage_error.hpp"
#include "verify/check/verifier.hpp"

#include <fftrig/bad_configuration.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

namespace fftrig::verify {
namespace {

using clock = std::chrono::steady_clock;

/// With less, a transform's share would go on its reference and its default schedule.
constexpr double least_share_s = 5;

/// Searches for one transform after another in a worker process, and saves the file after each.
class campaign {
  public:
    explicit campaign(tune_options const& options)
        : options_(options), dev_(choose_device(options.device)),
          device_id_(open_device(dev_.id)->compute_device().id()) {
        // So that a damaged or unwritable file shows before the search, and not after it.
        tune::update_tuning_file(options.out, [&](tune::tuning_file& file) { file_ = file; });
    }

    int run(std::vector<sweep_case> const& cases) {
        std::vector<any_transform> const order = most_needed_first(cases);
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

    /// Null unless the file has an entry to go on from.
    [[nodiscard]] tune::tuning_entry const* earlier(any_transform const& transform) const {
        tune::tuning_entry const* const entry =
            file_.find_measured(transform, dev_.info, device_id_);
        return entry != nullptr && !is_stale(*entry) ? entry : nullptr;
    }

    /// Those that have had the least search come first, and among them those called most. An entry
    /// serves every K of its class, so each is tuned once, at its largest batch that the device
    /// holds.
    [[nodiscard]] std::vector<any_transform>
    most_needed_first(std::vector<sweep_case> const& cases) const {
        struct shape {
            any_transform transform;
            double calls = 0;
            std::size_t tried = 0;
        };
        std::vector<shape> shapes;
        std::map<std::string, std::size_t> places;
        for (sweep_case const& c : cases) {
            if (std::string const reason = obstacle(c.transform, dev_); !reason.empty()) {
                print_row(c.transform, "unsupported: " + reason);
                continue;
            }
            problem const& p = c.transform.get();
            auto const [place, is_new] = places.emplace(
                descriptor_of(with_batch_count(p, least_batch_of_class(p, dev_.info.type))),
                shapes.size());
            if (is_new) {
                auto const* const entry = earlier(c.transform);
                shapes.push_back({c.transform, 0, entry == nullptr ? 0 : entry->tried.size()});
            }
            shape& s = shapes[place->second];
            s.transform =
                s.transform.get().batch_count() < p.batch_count() ? c.transform : s.transform;
            s.calls += static_cast<double>(c.calls);
        }
        std::stable_sort(shapes.begin(), shapes.end(), [](shape const& a, shape const& b) {
            return std::pair(a.tried, b.calls) < std::pair(b.tried, a.calls);
        });
        std::vector<any_transform> order;
        std::ranges::transform(shapes, std::back_inserter(order), &shape::transform);
        return order;
    }

    void tune_one(any_transform const& transform, double share_s) {
        try {
            tune::tuning_entry const entry = search(transform, share_s);
            save(entry);
            print_row(
                transform,
                fmt::format("{:9.1f} us -> {:9.1f} us  {:.2f}x  {:4} tried {:3} failed  {}",
                            entry.default_seconds * 1e6, entry.seconds * 1e6,
                            entry.default_seconds / entry.seconds, entry.tried.size(),
                            entry.failed.size(),
                            entry.choices.values.empty() ? "default" : entry.choices.to_string()));
            ++tuned_;
        } catch (bad_configuration const& refusal) {
            print_row(transform, fmt::format("unsupported: {}", refusal.what()));
        } catch (worker_failure const& failure) {
            print_row(transform, fmt::format("failed: {}", failure.what()));
            ++failed_;
        }
    }

    /// When a candidate takes the worker with it, another worker goes on without that candidate.
    tune::tuning_entry search(any_transform const& transform, double share_s) {
        double const reserved_s = seconds_left() - share_s;
        search_request request{.device = dev_,
                               .transform = transform,
                               .seconds = share_s,
                               .candidates = options_.candidates,
                               .strategy = options_.strategy,
                               .seed = options_.seed,
                               .jobs = options_.jobs};
        if (tune::tuning_entry const* const entry = earlier(transform)) {
            request.earlier = *entry;
        }
        for (;;) {
            if (!process_) {
                process_.emplace(worker_options{"tune",
                                                seconds(options_.timeout_s),
                                                {{"FFTRIG_TUNING", {}}, {"FFTRIG_RECORD", {}}}});
            }
            try {
                return search_in(*process_, request);
            } catch (worker_failure const& failure) {
                tune::checkpoint const reached = last_checkpoint(*process_, request);
                process_.reset();
                if (reached.suspects.empty()) {
                    throw;
                }
                go_on_from(reached, failure.what(), request);
                request.seconds = seconds_left() - reserved_s;
            }
        }
    }

    void go_on_from(tune::checkpoint const& reached, char const* cause, search_request& request) {
        save(reached.entry);
        // The default is no new candidate.
        std::size_t const tried_before = request.earlier ? request.earlier->tried.size() : 1;
        request.candidates -=
            std::min(request.candidates, reached.entry.tried.size() - tried_before);
        request.earlier = reached.entry;
        if (reached.suspects.size() == 1) {
            fmt::print(stderr, "{}: rejected {}: {}\n", request.transform.to_string(),
                       reached.suspects[0].to_string(), cause);
        } else {
            fmt::print(stderr, "{}: while {} candidates compiled, {}; trying them one by one\n",
                       request.transform.to_string(), reached.suspects.size(), cause);
            request.suspects = reached.suspects;
        }
    }

    void save(tune::tuning_entry entry) const {
        entry.device_name = dev_.name;
        tune::update_tuning_file(options_.out, [&](tune::tuning_file& file) { file.put(entry); });
    }

    static void print_row(any_transform const& transform, std::string const& text) {
        fmt::print("{:<28} {}\n", transform.to_string(), text);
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

} // namespace fftrig::verify
