#pragma once

#include <array>

namespace fftrig::verify::tests {

/// A small transform for which a plan `for_small_device` needs a certain algorithm.
struct algorithm_case {
    char const* descriptor;
    char const* sign; ///< Words in the plan's description that show the algorithm.
};

/// Between them they have every type, dimension, precision, placement and class of batch.
inline constexpr std::array algorithm_cases{
    algorithm_case{"scfo5*70", "1 pass,"},         // In registers.
    algorithm_case{"drfo60*67", "1 pass,"},        // Through local memory.
    algorithm_case{"srbi3.9*4", "1 pass,"},        // Real, with rows that share bytes.
    algorithm_case{"scbi4x3x5*65", "4 by 3 by 5"}, // All axes in one kernel.
    algorithm_case{"scfo73*65", "Rader"},
    algorithm_case{"scbo83*3", "Bluestein, padded"},
    algorithm_case{"dcfi2.512*3", "twiddles"}, // Four-step.
    algorithm_case{"srfo2048*2", "twiddles"},
    algorithm_case{"srbo525*2", "twiddles"},
    algorithm_case{"dcfo263*3", "Bluestein chirp"}, // Over several passes.
    algorithm_case{"scfo263*3", "resampling"},
    algorithm_case{"srfi32x24*2", "2 passes"},
    algorithm_case{"drbo8x9x10*2", "writes scratch"}, // The input must survive.
    algorithm_case{"srbo128x36", "packed"},
    algorithm_case{"srfo4608", "mirrored columns"},
    algorithm_case{"srbi4608", "paired butterflies"},
    algorithm_case{"drfo12996", "untangling"},
    algorithm_case{"srfo4204", "resampling"},
    algorithm_case{"srbi3.263*5", "resampling"},
};

} // namespace fftrig::verify::tests
