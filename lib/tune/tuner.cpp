#include "fftrig/tune/tuner.hpp"

#include "core/text.hpp"
#include "runtime/cores.hpp"
#include "tune/median.hpp"
#include "tune/searcher.hpp"
#include "tune/session.hpp"

#include <chrono>

namespace fftrig::tune {

namespace {

using clock = std::chrono::steady_clock;

/// A candidate whose first time is this many times the best is not timed again.
constexpr double hopeless_ratio = 3;

double seconds_since(clock::time_point start) {
    return std::chrono::duration<double>(clock::now() - start).count();
}

void fail(result& r, status why, std::string message) {
    r = {r.setting, r.identity, why, std::move(message)};
}

} // namespace

char const* to_string(status s) {
    constexpr std::array names{"ok", "build failed", "launch failed", "wrong"};
    return names.at(static_cast<std::size_t>(s));
}

device_info const& compute_device::info() const {
    return engine_->device->properties().info;
}

std::uint64_t compute_device::id() const {
    return engine_->device->properties().device_id;
}

source_language compute_device::language() const {
    return engine_->device->source_kind();
}

class tuner::state {
  public:
    state(compute_device device, computation what, search_options options)
        : device_(std::move(device)), what_(std::move(what)), options_(std::move(options)),
          searcher_(what_.space, options_.strategy, options_.seed), seen_(options_.skip),
          builder_(*device_.back_end().device, what_.make_candidate), session_(device_.back_end()) {
        if (!what_.make_candidate || !what_.validate) {
            throw std::invalid_argument("a computation needs both make_candidate and validate");
        }
    }

    [[nodiscard]] std::shared_ptr<void> enter() const { return device_.back_end().device->enter(); }

    void tune() {
        search_began_ = clock::now();
        std::size_t const jobs = options_.jobs != 0 ? options_.jobs : usable_cores();
        for (auto batch = propose(jobs); !batch.empty(); batch = propose(jobs)) {
            announce(batch);
            for (built_candidate& built : builder_.build(batch)) {
                // Moved, so that what its launcher holds is freed before the next one runs.
                built_candidate const current = std::move(built);
                if (!is_good_enough()) {
                    record(try_offline(current));
                }
            }
        }
        searched_seconds_ += seconds_since(search_began_);
    }

    result measure(setting const& s) { return record(try_offline(build_to_try(s))); }

    void run(setting const& s, argument_map const& real) {
        if (!running_ || running_->setting != s) {
            running_ = build(s);
        }
        if (running_->failure) {
            throw std::runtime_error(concat(s.to_string(), ": ", *running_->failure));
        }
        session_.prepare(*running_, with_replaced(real), run_mode::running);
        session_.run();
    }

    setting run_online(argument_map const& real) {
        argument_map const arguments = with_replaced(real);
        // The call must be served, so it takes more than one candidate while none has worked.
        do {
            search_began_ = clock::now();
            auto const next = propose(1);
            bool const served = !next.empty() && try_online(build_to_try(next[0]), arguments);
            searched_seconds_ += seconds_since(search_began_);
            if (served) {
                return next[0];
            }
            if (next.empty() && !best_) {
                throw std::runtime_error(
                    concat("no candidate works, of ", results_.size(), " tried",
                           results_.empty() ? "" : "; the last: " + results_.back().message));
            }
        } while (!best_);
        run(best_->setting, real);
        return best_->setting;
    }

    void download(std::string const& buffer, void* to, std::size_t bytes) {
        session_.download_buffer(buffer, to, bytes);
    }

    [[nodiscard]] std::vector<result> const& results() const { return results_; }
    [[nodiscard]] std::optional<result> const& best() const { return best_; }

  private:
    [[nodiscard]] bool is_good_enough() const {
        auto const& target = options_.stop.target_seconds;
        return best_ && target && best_->seconds <= *target;
    }

    [[nodiscard]] bool should_stop() const {
        stop_condition const& stop = options_.stop;
        return proposed_ >= stop.candidates || repeats_ >= stop.repeats || is_good_enough() ||
               searched_seconds_ + seconds_since(search_began_) >= stop.seconds;
    }

    [[nodiscard]] std::string identity_of(setting const& s) const {
        return what_.identify ? what_.identify(s) : s.to_string();
    }

    /// The search's next settings, which are none once it has ended.
    std::vector<setting> propose(std::size_t most) {
        std::vector<setting> batch;
        while (batch.size() < most && !should_stop()) {
            auto const index = searcher_.next();
            if (!index) {
                break;
            }
            setting s = what_.space.at(*index);
            if (!what_.space.allows(s)) {
                continue;
            }
            // What an earlier search has tried is no repeat, or a resumed one would end sooner.
            std::string const identity = identity_of(s);
            repeats_ = met_.insert(identity).second ? 0 : repeats_ + 1;
            if (seen_.insert(identity).second) {
                batch.push_back(std::move(s));
                ++proposed_;
            }
        }
        if (!batch.empty()) {
            repeats_ = 0; // Their times may show a local search new ground.
        }
        return batch;
    }

    built_candidate build(setting const& s) {
        if (!what_.space.allows(s)) {
            throw std::invalid_argument(concat("the space does not allow ", s.to_string()));
        }
        return std::move(builder_.build({s}).front());
    }

    void announce(std::vector<setting> const& settings) const {
        if (options_.on_start) {
            options_.on_start(settings);
        }
    }

    built_candidate build_to_try(setting const& s) {
        announce({s});
        return build(s);
    }

    [[nodiscard]] argument_map with_replaced(argument_map const& real) const {
        argument_map all = what_.arguments;
        for (auto const& [name, value] : real) {
            if (all.insert_or_assign(name, value).second) {
                throw std::invalid_argument(concat("there is no argument '", name, '\''));
            }
        }
        return all;
    }

    /// This run also warms up, and makes drivers that compile at the first launch do so.
    result validate(built_candidate const& built) {
        announce({built.setting});
        result r{built.setting, identity_of(built.setting)};
        if (built.failure) {
            fail(r, status::build_failed, *built.failure);
            return r;
        }
        session_.prepare(built, what_.arguments, run_mode::validation);
        try {
            bool has_run = false;
            std::string const fault = what_.validate(session_, [&] {
                session_.run();
                has_run = true;
            });
            if (!fault.empty() || !has_run) {
                fail(r, status::wrong, fault.empty() ? "the validator did not run it" : fault);
            }
        } catch (std::exception const& error) {
            fail(r, status::launch_failed, error.what());
        }
        return r;
    }

    double time(built_candidate const& built) {
        std::vector<double> times;
        do {
            session_.prepare(built, what_.arguments, run_mode::offline_tuning);
            times.push_back(session_.run());
        } while (times.size() < options_.repetitions &&
                 !(best_ && times[0] > hopeless_ratio * best_->seconds));
        return median(times);
    }

    std::vector<kernel_profile> profile(built_candidate const& built) {
        profiler profiling([&] {
            if (options_.counters && options_.counters->empty()) {
                throw no_counters("none were asked for");
            }
            return counters_.collect(*device_.back_end().device, options_.counters);
        });
        return profiling.collect([&] {
            session_.prepare(built, what_.arguments, run_mode::offline_tuning, &profiling);
            session_.run();
        });
    }

    result try_offline(built_candidate const& built) {
        result r = validate(built);
        if (r.status != status::ok) {
            return r;
        }
        try {
            r.seconds = time(built);
            if (options_.profile) {
                r.profiles = profile(built);
            }
        } catch (std::exception const& error) {
            fail(r, status::launch_failed, error.what());
        }
        return r;
    }

    /// Whether the candidate served the call.
    bool try_online(built_candidate const& built, argument_map const& real) {
        result r = validate(built);
        if (r.status == status::ok) {
            session_.prepare(built, real, run_mode::online_tuning);
            try {
                r.seconds = session_.run();
            } catch (std::exception const& error) {
                // It may have spoilt the user's buffers, so no other can take over.
                fail(r, status::launch_failed, error.what());
                record(r);
                throw;
            }
        }
        return record(r).status == status::ok;
    }

    result record(result const& r) {
        seen_.insert(r.identity);
        auto const earlier = std::find_if(results_.begin(), results_.end(),
                                          [&](result const& e) { return e.setting == r.setting; });
        if (earlier == results_.end()) {
            results_.push_back(r);
        } else if (earlier->status == status::ok) {
            *earlier = r;
        }
        best_.reset();
        for (result const& each : results_) {
            if (each.status == status::ok && (!best_ || each.seconds < best_->seconds)) {
                best_ = each;
            }
        }
        if (r.status == status::ok) {
            searcher_.report(what_.space.index_of(r.setting).value(), r.seconds);
        }
        if (options_.on_result) {
            options_.on_result(r);
        }
        return r;
    }

    compute_device device_;
    computation what_;
    search_options options_;

    searcher searcher_;
    std::set<std::string> met_;  ///< The identities that the searcher has come to.
    std::set<std::string> seen_; ///< Those that have been tried, here or before.
    std::size_t proposed_ = 0;
    std::size_t repeats_ = 0;
    double searched_seconds_ = 0; ///< Before `search_began_`.
    clock::time_point search_began_;
    std::vector<result> results_;
    std::optional<result> best_;

    builder builder_;
    session session_;
    counter_source counters_;
    std::optional<built_candidate> running_;
};

tuner::tuner(compute_device device, computation what, search_options options)
    : state_(std::make_unique<state>(std::move(device), std::move(what), std::move(options))) {}

tuner::tuner(tuner&&) noexcept = default;
tuner& tuner::operator=(tuner&&) noexcept = default;
tuner::~tuner() = default;

std::optional<result> tuner::tune() {
    auto const scope = state_->enter();
    state_->tune();
    return best();
}

result tuner::measure(setting const& s) {
    auto const scope = state_->enter();
    return state_->measure(s);
}

void tuner::run(setting const& s, argument_map const& real) {
    auto const scope = state_->enter();
    state_->run(s, real);
}

setting tuner::run_online(argument_map const& real) {
    auto const scope = state_->enter();
    return state_->run_online(real);
}

void tuner::download(std::string const& buffer, void* to, std::size_t bytes) {
    auto const scope = state_->enter();
    state_->download(buffer, to, bytes);
}

std::vector<result> const& tuner::results() const {
    return state_->results();
}

std::optional<result> tuner::best() const {
    return state_->best();
}

} // namespace fftrig::tune
