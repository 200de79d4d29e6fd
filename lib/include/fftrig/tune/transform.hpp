#pragma once

#include "fftrig/tune/tuner.hpp"
#include "fftrig/tune/tuning_file.hpp"

namespace fftrig::tune {

/// The data on which a transform's schedules are tried.
struct transform_data {
    argument input;     ///< A `user_buffer`, which the validator knows as "input".
    argument output;    ///< Likewise "output". In place, it is the same memory.
    validator validate; ///< It must write the input before each run, as timing may spoil it.
    /// For the transforms that take them, as in `execute_options`.
    argument filter = {};
    argument input_imaginary = {};
    argument output_imaginary = {};
};

/// Where a search can go on from, should its process crash or hang before the next checkpoint.
struct checkpoint {
    /// The candidates at work, other than the default. With none, the fault is not a candidate's.
    std::vector<setting> suspects = {};
    /// If there are suspects, the findings so far. A sole suspect counts as failed.
    tuning_entry entry = {};
};

struct resumption {
    /// The search goes on from the transform's entry, unless that is stale.
    tuning_file earlier = {};
    /// These are tried first, one at a time, even if the time is up.
    std::vector<setting> suspects = {};
    std::function<void(checkpoint const&)> on_checkpoint = {};
};

/// Searches the planner's schedules. The finalists are timed again in turns, and the default stays
/// unless it loses by 2%.
///
/// Throws `bad_configuration` as `make_plan` does, and a `std::runtime_error` if the default
/// schedule itself fails.
tuning_entry tune_transform(compute_device const& device, any_transform const& transform,
                            transform_data const& data, search_options options,
                            resumption const& resume = {});
inline tuning_entry tune_transform(compute_device const& device, configuration const& cfg,
                                   transform_data const& data, search_options options,
                                   resumption const& resume = {}) {
    return tune_transform(device, any_transform(cfg), data, std::move(options), resume);
}

} // namespace fftrig::tune
