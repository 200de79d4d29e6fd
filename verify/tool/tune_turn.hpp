#pragma once

#include "verify/device/device.hpp"
#include "verify/process/worker.hpp"

#include <fftrig/tune/transform.hpp>

namespace fftrig::verify {

/// One transform's search, which a worker process carries out.
struct turn {
    device_description device;
    configuration cfg;
    std::optional<tune::tuning_entry> earlier = {};
    std::vector<tune::setting> suspects = {};
    double seconds;
    std::size_t candidates;
    std::string strategy;
    std::uint32_t seed;
    unsigned jobs;
};

/// Throws `bad_configuration` if the library refuses the transform, and `worker_failure`.
tune::tuning_entry take_turn(worker& process, turn const& t);

/// The last one that a worker reached before it failed.
tune::checkpoint last_checkpoint(worker const& process, turn const& t);

} // namespace fftrig::verify
