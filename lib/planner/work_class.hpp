#pragma once

#include "core/problem.hpp"
#include "fftrig/device_info.hpp"

#include <array>
#include <vector>

namespace fftrig {

/// How much work there is. A schedule is made for one class, and is right for every batch count.
/// The middle three go by the bytes of the batch: too few to fill a GPU, enough for a wave or two
/// of groups, and about what its cache holds. A processor has only `large`.
enum class work_class { small_batch, few_groups, few_waves, cached, large };

/// The batch counts with which a problem is of a class. There are none if `first` is the greater.
struct batch_range {
    u64 first;
    u64 last;
};

batch_range batches_of(problem const& p, work_class work, device_type device);

work_class class_of(problem const& p, device_info const& device);
u64 least_batch_of_class(problem const& p, device_type device);
/// Those that the problem falls into, for any K.
std::vector<work_class> classes_of(problem const& p, device_info const& device);

using batch_sample = std::array<u64, 4>;

/// The batch counts for which the class's schedule is made. One alone would let it fit the waves of
/// groups to that count, at the cost of its neighbours.
batch_sample typical_batches(problem const& p, work_class work, device_type device);

/// Of the whole batch, in the precision that it is computed in.
u64 work_bytes(problem const& p);

} // namespace fftrig
