#pragma once

#include "runtime/buffer_checks.hpp"

#include <mutex>

namespace fftrig {

/// The host takes longer to launch a small transform than the device takes to run it. So a call
/// that keeps coming with the same arguments is recorded, and then replayed with one command.
class repeated_calls {
  public:
    /// A recording costs about twenty launches, so it waits until a call is likely to stay.
    static constexpr u64 calls_before_recording = 64;
    /// Enough for a few grids or streams. The one that was used longest ago makes room.
    static constexpr std::size_t most_calls = 8;

    /// False if the launches are still to be started. Threads may call it at once.
    bool replay(queue& q, u64 recording_id, call const& c, device_pointer counters,
                launch_sequence const& launches);

  private:
    /// All that the launches depend on. The replays of one recording would wait for each other, so
    /// each queue has its own.
    struct signature {
        u64 queue_id;
        call arguments;
        device_pointer counters;

        bool operator==(signature const&) const = default;
    };

    struct entry {
        signature key;
        u64 count = 0;
        u64 last_use = 0;
        std::function<void()> replay = {};
    };

    entry& entry_for(signature const& key);

    std::mutex mutex_;
    std::vector<entry> entries_;
    u64 clock_ = 0;
};

} // namespace fftrig
