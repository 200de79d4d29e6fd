#pragma once

#include "harness/cases/sweep_case.hpp"

#include <vector>

namespace fftrig::verify {

struct random_draw {
    std::size_t count = 0;
    std::uint64_t seed = 1;
    std::size_t max_points = std::size_t{1} << 20; ///< M N1 ... Nd K.
    bool of_all_kinds = false;                     ///< As `draw_any_kind` gives them.
};

/// Log-uniform sizes over all types, precisions, directions, placements and dimensions. Half have
/// no prime factor above 13, a quarter may have M > 1, and a third have padded or permuted strides.
std::vector<sweep_case> draw_cases(random_draw const& draw);

} // namespace fftrig::verify
