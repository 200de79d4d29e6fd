#pragma once

#include "fftrig/tune/tuning_entry.hpp"

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace fftrig::tune {

/// At most one entry for each device and transform. Plans use the one in their
/// `plan_options`, or else the file that FFTRIG_TUNING names.
class tuning_file : public tuning_data {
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
    /// Small batches apart, a class without an entry takes that of the nearest other one.
    [[nodiscard]] tuning_entry const* find(any_transform const& transform,
                                           device_info const& device,
                                           std::optional<std::uint64_t> device_id) const;
    [[nodiscard]] tuning_entry const* find(configuration const& cfg, device_info const& device,
                                           std::optional<std::uint64_t> device_id) const {
        return find(any_transform(cfg), device, device_id);
    }
    /// Only an entry of the transform's own class.
    [[nodiscard]] tuning_entry const* find_measured(any_transform const& transform,
                                                    device_info const& device,
                                                    std::optional<std::uint64_t> device_id) const;
    [[nodiscard]] tuning_entry const*
    find_class(any_transform const& transform, int work_class, device_info const& device,
               std::optional<std::uint64_t> device_id) const override;

  private:
    [[nodiscard]] tuning_entry const* find_exactly(problem const& p, int work_class,
                                                   device_info const& device,
                                                   std::optional<std::uint64_t> device_id) const;

    /// By the device's info and the transform without its K, and then by the device's id.
    std::map<std::string, std::map<std::uint64_t, tuning_entry>> entries_;
};

/// Reads the file, which may be missing or empty, changes it and replaces it, while other processes
/// that call this wait. Throws a `std::runtime_error`, and then the file is as it was.
void update_tuning_file(std::string const& path, std::function<void(tuning_file&)> const& change);

} // namespace fftrig::tune
