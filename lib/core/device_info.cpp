#include "fftrig/device_info.hpp"

#include "core/device_limits.hpp"
#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"

#include <algorithm>
#include <ostream>

namespace fftrig {

namespace {

char const* name_of(device_type type) {
    switch (type) {
    case device_type::gpu:
        return "gpu";
    case device_type::cpu:
        return "cpu";
    default:
        return "custom";
    }
}

/// An estimate, since drivers do not report it. A GPU with a choice of sub-group sizes shares 8 KiB
/// within a sub-group; one with a single wide size gives each work item up to 255 words. A CPU
/// spills to its first-level cache at little cost.
std::size_t register_space(device_info const& info, std::size_t subgroup_size) {
    constexpr std::size_t word = 4;
    if (info.type == device_type::cpu) {
        return 512 * word;
    }
    if (info.min_subgroup_size() == info.max_subgroup_size() && subgroup_size >= 32) {
        return 255 * word;
    }
    return 128 * word * 16 / std::max<std::size_t>(subgroup_size, 16);
}

} // namespace

std::ostream& operator<<(std::ostream& os, device_type type) {
    return os << name_of(type);
}

std::size_t device_info::min_subgroup_size() const {
    return subgroup_sizes.empty() ? 1
                                  : *std::min_element(subgroup_sizes.begin(), subgroup_sizes.end());
}

std::size_t device_info::max_subgroup_size() const {
    return subgroup_sizes.empty() ? 1
                                  : *std::max_element(subgroup_sizes.begin(), subgroup_sizes.end());
}

std::size_t device_info::register_space_min() const {
    return register_space(*this, max_subgroup_size());
}

std::size_t device_info::register_space_max() const {
    return register_space(*this, min_subgroup_size());
}

std::string device_info::to_string() const {
    return concat('{', max_work_group_size, ", {", join(subgroup_sizes, ", "), "}, ",
                  local_memory_size, ", ", name_of(type),
                  handover_cache_size == 0 ? "" : concat(", ", handover_cache_size), '}');
}

void require_plausible(device_info const& info) {
    auto const require = [&](char const* what, std::size_t value, std::size_t least, int bits) {
        if (value < least || value > std::size_t{1} << bits) {
            throw bad_configuration(concat("the device ", info.to_string(), " has ", value, " for ",
                                           what, "; give ", least, " to 2^", bits));
        }
    };
    require("the largest work group's size", info.max_work_group_size, 1, 31);
    require("a sub-group size", info.max_subgroup_size(), 0, 31);
    require("the bytes of local memory", info.local_memory_size, 0, 40);
    require("the bytes of cache", info.handover_cache_size, 0, 40);
}

bool operator==(device_info const& a, device_info const& b) {
    return a.max_work_group_size == b.max_work_group_size && a.subgroup_sizes == b.subgroup_sizes &&
           a.local_memory_size == b.local_memory_size && a.type == b.type &&
           a.handover_cache_size == b.handover_cache_size;
}

bool operator!=(device_info const& a, device_info const& b) {
    return !(a == b);
}

std::ostream& operator<<(std::ostream& os, device_info const& info) {
    return os << info.to_string();
}

} // namespace fftrig
