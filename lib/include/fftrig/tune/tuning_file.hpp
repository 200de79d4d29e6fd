#pragma once

#include "fftrig/configuration.hpp"
#include "fftrig/device_info.hpp"
#include "fftrig/tune/space.hpp"

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace fftrig::tune {

/// The fastest schedule found for one transform on one kind of device. It serves every K of its
/// class; see `is_small_batch`.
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

/// At most one entry for each device and transform. Plans use the file that FFTRIG_TUNING names.
class tuning_file {
  public:
    /// These two throw a `std::runtime_error` with the place and the cause.
    static tuning_file load(std::string const& path);
    static tuning_file parse(std::string const& text, std::string const& place);
    [[nodiscard]] std::string to_string() const;

    /// Replaces any entry for the same device and transform.
    void put(tuning_entry entry);
    /// Of two entries for the same device and transform, a stale one loses, then one whose winner
    /// failed in the other, and otherwise the one that gained less over its default.
    void merge(tuning_file const& other);

    /// Null if there is none. Without an id, the first device with this `device_info` will do.
    [[nodiscard]] tuning_entry const* find(configuration const& cfg, device_info const& device,
                                           std::optional<std::uint64_t> device_id) const;

  private:
    /// By the device's info and the transform without its K, and then by the device's id.
    std::map<std::string, std::map<std::uint64_t, tuning_entry>> entries_;
};

/// Reads the file, which may be missing or empty, changes it and replaces it, while other processes
/// that call this wait. Throws a `std::runtime_error`, and then the file is as it was.
void update_tuning_file(std::string const& path, std::function<void(tuning_file&)> const& change);

} // namespace fftrig::tune
