#include "harness/device/catalogue.hpp"
#include "harness/process/worker.hpp"
#include "harness/tool/verbs.hpp"
#include "harness/usage_error.hpp"
#include "runtime/cores.hpp"
#include "verify/check/error_bound.hpp"
#include "verify/check/verifier.hpp"
#include "verify/outcome_message.hpp"

#include <fftrig/kernel_override.hpp>
#include <fftrig/parser.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>

namespace fftrig::verify {
namespace {

/// Hands cases to threads, but only as many at once as the device's memory is sure to hold, and
/// collects their outcomes.
class work_list {
  public:
    work_list(std::vector<sweep_case> const& cases, std::size_t memory_bytes)
        : cases_(cases), outcomes_(cases.size()), budget_(memory_bytes / 4) {}

    /// Runs cases until none is left.
    void work(std::function<outcome(any_transform const&)> const& check) {
        std::unique_lock lock(mutex_);
        for (;;) {
            room_.wait(lock,
                       [&] { return next_ == cases_.size() || fits(cases_[next_].transform); });
            if (next_ == cases_.size()) {
                return;
            }
            std::size_t const i = next_++;
            any_transform const& transform = cases_[i].transform;
            in_use_ += share(transform);
            lock.unlock();
            outcomes_[i] = check(transform);
            lock.lock();
            in_use_ -= share(transform);
            room_.notify_all();
            fmt::print(stderr, "[{}/{}] {}  {}\n", ++done_, cases_.size(), transform.to_string(),
                       to_string(outcomes_[i].status));
        }
    }

    [[nodiscard]] std::vector<outcome> const& outcomes() const { return outcomes_; }

  private:
    [[nodiscard]] std::size_t share(any_transform const& transform) const {
        return std::min(data_bytes(transform), budget_);
    }
    [[nodiscard]] bool fits(any_transform const& transform) const {
        return in_use_ + share(transform) <= budget_;
    }

    std::vector<sweep_case> const& cases_;
    std::vector<outcome> outcomes_;
    std::size_t budget_; ///< For the data; the rest is for scratch, tables and contexts.
    std::mutex mutex_;
    std::condition_variable room_;
    std::size_t next_ = 0;
    std::size_t done_ = 0;
    std::size_t in_use_ = 0;
};

/// Empty without a file.
std::unique_ptr<override_store> load_overrides(std::string const& path) {
    auto store = std::make_unique<override_store>();
    if (!path.empty()) {
        store->load(path);
    }
    return store;
}

void check_in_workers(work_list& list, std::string const& device_id, sweep_options const& options) {
    std::optional<worker> process;
    list.work([&](any_transform const& transform) -> outcome {
        try {
            if (!process) {
                process.emplace(worker_options{"verify", seconds(options.timeout_s)});
            }
            return process
                ->ask({{"device", device_id},
                       {"overrides", options.overrides},
                       {"descriptor", transform.to_string()}})
                .get<outcome>();
        } catch (std::runtime_error const& failure) {
            process.reset();
            return {status::failed, failure.what()};
        }
    });
}

void check_in_this_process(work_list& list, std::string const& device_id,
                           sweep_options const& options) {
    verifier v(open_device(device_id));
    auto const overrides = load_overrides(options.overrides);
    list.work([&](any_transform const& transform) -> outcome {
        try {
            return v.verify(transform, {overrides.get()}, {.guard_bytes = 0});
        } catch (std::runtime_error const& failure) {
            return {status::failed, failure.what()};
        }
    });
}

int print_results(std::vector<sweep_case> const& cases, std::vector<outcome> const& outcomes,
                  device_description const& dev) {
    std::map<status, std::size_t> counts;
    double worst_share = -1;
    std::string worst;
    for (std::size_t i = 0; i < cases.size(); ++i) {
        outcome const& o = outcomes[i];
        std::string const descriptor = cases[i].transform.to_string();
        std::string detail = o.reason;
        ++counts[o.status];
        if (o.status == status::ok) {
            double const share = o.error.value() / error_bound(cases[i].transform);
            detail = fmt::format("error {:.2e}, {:.2f} of the bound", o.error.value(), share);
            if (share > worst_share) {
                worst_share = share;
                worst = fmt::format("; the worst that is ok has {:.2f} of the bound ({})", share,
                                    descriptor);
            }
        }
        fmt::print("{:<11} {:<28} {}\n", to_string(o.status), descriptor, detail);
    }
    fmt::print("{} ({}): {} ok, {} wrong, {} failed, {} unsupported{}\n", dev.id, dev.name,
               counts[status::ok], counts[status::wrong], counts[status::failed],
               counts[status::unsupported], worst);
    if (counts[status::wrong] + counts[status::failed] > 0) {
        return exit_wrong_result;
    }
    if (counts[status::ok] == 0) {
        throw usage_error("nothing was verified: no case can run on this device");
    }
    return exit_fine;
}

} // namespace

int run_verify(verify_options const& options) {
    auto const cases = select_cases(options.sweep);
    spare_default_cache(cases.size());
    auto const dev = choose_device(options.sweep.device);
    work_list list(cases, dev.memory_bytes);
    if (options.exact_buffers) {
        check_in_this_process(list, dev.id, options.sweep);
    } else {
        // Compiling is most of the work, and one process compiles on one core. Each has a context.
        std::size_t const contexts = std::max<std::size_t>(1, dev.memory_bytes >> 31);
        std::size_t const jobs = options.sweep.jobs != 0
                                     ? options.sweep.jobs
                                     : std::min<std::size_t>(usable_cores(), contexts);
        in_parallel(std::min(jobs, cases.size()),
                    [&](std::size_t) { check_in_workers(list, dev.id, options.sweep); });
    }
    return print_results(cases, list.outcomes(), dev);
}

void serve_verify() {
    std::optional<verifier> v;
    serve([&](message const& request, announcer const&) -> message {
        if (!v) {
            v.emplace(open_device(request.at("device")));
        }
        auto const overrides = load_overrides(request.at("overrides"));
        return v->verify(parse_transform(request.at("descriptor").get<std::string>()),
                         {overrides.get()});
    });
}

} // namespace fftrig::verify
