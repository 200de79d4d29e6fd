#pragma once

#include "fftrig/tune/compute_device.hpp"
#include "runtime/device.hpp"

namespace fftrig::tune {

/// What a `compute_device` stands for.
class engine {
  public:
    std::shared_ptr<fftrig::device> device;
    std::vector<std::unique_ptr<queue>> queues;
};

inline compute_device with_queues(std::shared_ptr<device> const& dev, std::size_t count) {
    auto const made = std::make_shared<engine>();
    made->device = dev;
    do {
        made->queues.push_back(dev->make_queue(false));
    } while (made->queues.size() < count);
    return compute_device(made);
}

} // namespace fftrig::tune
