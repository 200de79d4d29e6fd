#pragma once

#include <level_zero/ze_api.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <vector>

struct _ze_event_handle_t {
    bool signalled = false;
};

namespace fftrig::test_driver {

struct command {
    std::function<void()> run; ///< Empty for a barrier.
    ze_event_handle_t signal;
    std::vector<ze_event_handle_t> waits;
    std::vector<void const*> uses = {}; ///< Allocations and kernels.
};

/// Runs commands as late, and as far out of order, as the specification allows. So a missing
/// barrier or event gives a wrong result every time.
class timeline {
  public:
    void submit(void const* queue, command const& c) { queues_[queue].push_back(c); }

    /// False if nothing more can run, and `done` is still false.
    bool run_until(std::function<bool()> const& done) {
        while (!done()) {
            if (std::none_of(queues_.begin(), queues_.end(),
                             [](auto& q) { return step(q.second); })) {
                return false;
            }
        }
        return true;
    }

    [[nodiscard]] bool is_idle(void const* queue) { return queues_[queue].empty(); }

    [[nodiscard]] bool will_use(void const* object) const {
        for (auto const& [queue, commands] : queues_) {
            for (command const& c : commands) {
                if (c.signal == object || std::count(c.uses.begin(), c.uses.end(), object) > 0) {
                    return true;
                }
            }
        }
        return false;
    }

  private:
    /// Runs the last command that may start.
    static bool step(std::deque<command>& queue) {
        auto chosen = queue.end();
        for (auto c = queue.begin(); c != queue.end(); ++c) {
            bool const is_barrier = !c->run;
            bool const follows_all = is_barrier && c->waits.empty();
            if (follows_all ? c == queue.begin()
                            : std::all_of(c->waits.begin(), c->waits.end(),
                                          [](auto* e) { return e->signalled; })) {
                chosen = c;
            }
            if (is_barrier) {
                break;
            }
        }
        if (chosen == queue.end()) {
            return false;
        }
        command const taken = std::move(*chosen);
        queue.erase(chosen);
        if (taken.run) {
            taken.run();
        }
        if (taken.signal != nullptr) {
            taken.signal->signalled = true;
        }
        return true;
    }

    std::map<void const*, std::deque<command>> queues_;
};

} // namespace fftrig::test_driver
