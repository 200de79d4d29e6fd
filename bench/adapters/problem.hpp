#pragma once

#include <fftrig/adapter.h>

#include <array>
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

inline bool has(problem const& p, fftrig_adapter_feature feature) {
    return (p.features & feature) != 0;
}

inline std::size_t scalar_bytes(fftrig_adapter_scalar type) {
    return std::array{4, 8, 2, 2, 1, 1, 2, 2}.at(type);
}

inline bool has_real_input(problem const& p) {
    return p.type == FFTRIG_ADAPTER_R2C || p.type == FFTRIG_ADAPTER_R2R;
}

inline bool has_real_output(problem const& p) {
    return p.type == FFTRIG_ADAPTER_C2R || p.type == FFTRIG_ADAPTER_R2R;
}

/// The complex elements of one transform's spectrum.
inline std::size_t bins_of(problem const& p) {
    std::size_t bins = 1;
    for (int i = 0; i < p.rank; ++i) {
        bool const is_halved = p.type != FFTRIG_ADAPTER_C2C && i + 1 == p.rank;
        bins *= is_halved ? p.axes[i].length / 2 + 1 : p.axes[i].length;
    }
    return bins;
}

inline std::size_t transforms_of(problem const& p) {
    std::size_t count = 1;
    for (int i = 0; i < p.batch_rank; ++i) {
        count *= p.batch[i].length;
    }
    return count;
}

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
