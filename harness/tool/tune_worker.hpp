#pragma once

#include "harness/device/device.hpp"
#include "harness/process/worker.hpp"

#include <fftrig/tune/transform.hpp>

namespace fftrig::verify {

/// One transform's search, which a worker process carries out.
struct search_request {
    device_description device;
    any_transform transform;
    std::optional<tune::tuning_entry> earlier = {};
    std::vector<tune::setting> suspects = {};
    double seconds;
    std::size_t candidates;
    std::string strategy;
    std::uint32_t seed;
    unsigned jobs;
};

/// Throws `bad_configuration` if the library refuses the transform, and `worker_failure`.
tune::tuning_entry search_in(worker& process, search_request const& request);

/// The last one that a worker reached before it failed.
tune::checkpoint last_checkpoint(worker const& process, search_request const& request);

} // namespace fftrig::verify
