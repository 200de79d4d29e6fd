#pragma once

#include "runtime/device.hpp"

#include <mutex>

namespace fftrig {

/// What one execution at a time may use. Executions on one queue follow each other, and share it.
struct work_area {
    std::mutex mutex; ///< Held while an execution is enqueued.
    queue::identity user = {};
    shared_event last_use;
    device_memory scratch;
    device_memory counters;
};

/// Lends a plan's work areas to queues. There are as many as were ever in use at once.
class work_areas {
  public:
    struct loan {
        std::shared_ptr<work_area> area;
        std::unique_lock<std::mutex> lock;
    };

    /// The queue's own area, or else an idle one, or else a new one without memory.
    loan lend(queue::identity const& user);
    /// For the plan's maker and its destructor, when no other thread can be here.
    [[nodiscard]] std::vector<std::shared_ptr<work_area>>& all() { return areas_; }

  private:
    std::mutex mutex_;
    std::vector<std::shared_ptr<work_area>> areas_;
};

} // namespace fftrig
