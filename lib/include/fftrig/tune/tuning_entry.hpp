#pragma once

#include "fftrig/device_info.hpp"
#include "fftrig/transform_spec.hpp"
#include "fftrig/tune/space.hpp"

#include <optional>
#include <set>
#include <string>

namespace fftrig::tune {

/// The fastest schedule found for one transform on one kind of device. It serves every K of its
/// class; see `least_batch_of_class`.
struct tuning_entry {
    std::uint64_t device_id = 0; ///< As `get_device_id` gives it.
    device_info device = {};
    std::string device_name = {}; ///< For readers only.
    std::string descriptor = {};  ///< With the K at which it was measured.
    setting choices = {};         ///< Only those that differ from the default schedule's.
    std::string kernels = {};     ///< A fingerprint of the kernels that were measured.
    double seconds = 0;
    double default_seconds = 0;
    std::set<std::string> tried = {};  ///< The fingerprints of all candidates, for resuming.
    std::set<std::string> failed = {}; ///< Those among them that failed, crashed or hung.
};

/// Whether this version of the library would make other kernels than those that were measured.
bool is_stale(tuning_entry const& entry);

/// What plans ask of tuning data. `tuning_file` is the one that fftrig has.
class tuning_data {
  public:
    virtual ~tuning_data() = default;

    /// The entry for a class of work, whatever the transform's K, or null.
    [[nodiscard]] virtual tuning_entry const*
    find_class(any_transform const& transform, int work_class, device_info const& device,
               std::optional<std::uint64_t> device_id) const = 0;
    /// A plan has passed over this entry.
    virtual void report_stale(tuning_entry const& /*entry*/) const {}
};

} // namespace fftrig::tune
