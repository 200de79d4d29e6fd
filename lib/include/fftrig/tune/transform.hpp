#pragma once

#include "fftrig/tune/tuner.hpp"
#include "fftrig/tune/tuning_file.hpp"

namespace fftrig::tune {

/// The data on which a transform's schedules are tried.
struct transform_data {
    argument input;     ///< A `user_buffer`, which the validator knows as "input".
    argument output;    ///< Likewise "output". In place, it is the same memory.
    validator validate; ///< It must write the input before each run, as timing may spoil it.
};

/// Searches the planner's schedules, and goes on from the entry in `earlier` unless that is stale.
/// The finalists are timed again in turns, and the default stays unless it loses by 2%.
///
/// Throws `bad_configuration` as `make_plan` does, and a `std::runtime_error` if the default
/// schedule itself fails.
tuning_entry tune_transform(compute_device const& device, configuration const& cfg,
                            transform_data const& data, search_options options,
                            tuning_file const& earlier = {});

} // namespace fftrig::tune
