#pragma once

#include <fftrig/adapter.h>

#include <iterator>
#include <stdexcept>
#include <vector>

namespace fftrig::adapters {

using axis = fftrig_adapter_axis;
using problem = fftrig_adapter_problem;

/// The library cannot do this transform.
class refusal : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

inline std::vector<axis> fastest_first(axis const* axes, int count) {
    return {std::reverse_iterator(axes + count), std::reverse_iterator(axes)};
}

/// Rows that are not contiguous can share bytes with others, which the GPU peers do not allow for.
inline void require_separate_real_rows(problem const& p) {
    if (p.input == p.output && p.type != FFTRIG_ADAPTER_C2C &&
        p.axes[p.rank - 1].input_stride != 1) {
        throw refusal("in place, the rows of a real transform must be contiguous");
    }
}

} // namespace fftrig::adapters
