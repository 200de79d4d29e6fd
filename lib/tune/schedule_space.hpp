#pragma once

#include "fftrig/tune/space.hpp"
#include "planner/schedule.hpp"

// The planner's preferences, as parameters for the tuner.
namespace fftrig::tune {

/// Its first setting is the default schedule's.
space schedule_space(configuration const& cfg, device_info const& device);

/// The default schedule, but for these choices. Throws `bad_configuration` for a name or a value
/// that is not in the space.
schedule schedule_with(setting const& choices, configuration const& cfg, device_info const& device);

/// Every step, the set-up's first.
std::vector<step> steps_of(schedule const& planned);

/// Eight hexadecimal digits, equal for schedules with the same kernels.
std::string fingerprint(schedule const& planned);

} // namespace fftrig::tune
