#pragma once

#include "fftrig/device_info.hpp"
#include "fftrig/source_language.hpp"

#include <cstdint>
#include <memory>

namespace fftrig::tune {

class engine;

/// A device with queues of its own, from `make_compute_device` in `cl`, `cuda` or `ze`.
/// Copies share the queues, so only one thread at a time may use them.
class compute_device {
  public:
    explicit compute_device(std::shared_ptr<engine> back_end) : engine_(std::move(back_end)) {}

    [[nodiscard]] device_info const& info() const;
    /// As `get_device_id` gives it.
    [[nodiscard]] std::uint64_t id() const;
    [[nodiscard]] source_language language() const;
    /// For the library's own use.
    [[nodiscard]] engine& back_end() const { return *engine_; }

  private:
    std::shared_ptr<engine> engine_;
};

} // namespace fftrig::tune
