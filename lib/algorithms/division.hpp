#pragma once

#include "algorithms/algorithm.hpp"

// Cuts a subproblem into one over some of its axes and one over the others. Each takes the other's
// axes as batches, with the extents that memory has, so rows that are all zero or unwanted drop
// out.
namespace fftrig {

/// Numbers of dimensions. With none, it stands for a copy.
using axis_group = std::vector<std::size_t>;

struct halves {
    subproblem head;
    subproblem tail;
};

bool is_padded(view const& v);

/// The dimension as a batch, with the extent that one side of the subproblem stores.
dimension as_stored(subproblem const& p, std::size_t number, side s);

/// The shape of the data at rest between the two.
std::vector<dimension> shape_after(subproblem const& p, axis_group const& head_axes);

/// The data rests in that view.
halves divide_at(subproblem const& p, axis_group const& head_axes, view const& rest);

/// It rests in the input if that can hold it, and otherwise in scratch or in the output.
halves divide(subproblem const& p, axis_group const& head_axes, bool rests_in_scratch,
              bool rest_is_real = false);

} // namespace fftrig
