#include "runtime/repeated_calls.hpp"

#include <algorithm>

namespace fftrig {

repeated_calls::entry& repeated_calls::entry_for(signature const& key) {
    if (auto const known = std::ranges::find(entries_, key, &entry::key); known != entries_.end()) {
        return *known;
    }
    if (entries_.size() < most_calls) {
        return entries_.emplace_back(entry{key});
    }
    return *std::ranges::min_element(entries_, {}, &entry::last_use) = {key};
}

bool repeated_calls::replay(queue& q, u64 recording_id, call const& c, device_pointer counters,
                            launch_sequence const& launches) {
    // A replay waits if its queue is full, which must not hold up the calls on other queues.
    std::unique_lock lock(mutex_, std::defer_lock);
    if (!lock.try_lock()) {
        return false;
    }
    entry& known = entry_for({recording_id, c, counters});
    known.last_use = ++clock_;
    if (known.count++ == calls_before_recording) {
        known.replay = q.record(launches);
    }
    if (!known.replay) {
        return false;
    }
    known.replay();
    return true;
}

} // namespace fftrig
