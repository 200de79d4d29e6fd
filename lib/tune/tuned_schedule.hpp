#pragma once

#include "planner/schedule.hpp"

#include <memory>
#include <optional>

namespace fftrig {

namespace tune {
struct tuning_entry;
}

/// What the tuning file of FFTRIG_TUNING says about one transform on one device. A damaged file or
/// a stale entry gives one warning on stderr, and the default schedule.
class tuned_schedule {
  public:
    /// The configuration must be valid. It and the device must outlive this.
    tuned_schedule(configuration const& cfg, device_info const& device,
                   std::optional<std::uint64_t> device_id);

    /// Differs whenever the file makes `make` differ, and needs no planning.
    [[nodiscard]] std::string key() const;
    [[nodiscard]] schedule make() const;

  private:
    configuration const& cfg_;
    device_info const& device_;
    std::shared_ptr<tune::tuning_entry const> entry_;
};

} // namespace fftrig
