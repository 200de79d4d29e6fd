#pragma once

#include <cstddef>
#include <iosfwd>
#include <string>
#include <vector>

namespace fftrig {

enum class device_type { gpu, cpu, custom };
std::ostream& operator<<(std::ostream& os, device_type type);

/// All that the planner knows of a device. Its text form is `{1024, {16, 32}, 131072, gpu}`.
struct device_info {
    std::size_t max_work_group_size = 0;
    std::vector<std::size_t> subgroup_sizes;
    std::size_t local_memory_size = 0; ///< Bytes that one work group may use.
    device_type type = device_type::gpu;
    /// Bytes that a work group may leave in the last-level cache for a later group of the same
    /// launch. 0 unless groups can wait for one another. If it is not 0, it is a
    /// fifth entry of the text form.
    std::size_t handover_cache_size = 0;

    /// 1 if the device lists no sub-group size.
    [[nodiscard]] std::size_t min_subgroup_size() const;
    [[nodiscard]] std::size_t max_subgroup_size() const;
    /// Estimated bytes of registers for one work item, at the largest and the smallest sub-group.
    [[nodiscard]] std::size_t register_space_min() const;
    [[nodiscard]] std::size_t register_space_max() const;
    [[nodiscard]] std::string to_string() const;
};

bool operator==(device_info const& a, device_info const& b);
bool operator!=(device_info const& a, device_info const& b);
std::ostream& operator<<(std::ostream& os, device_info const& info);

} // namespace fftrig
