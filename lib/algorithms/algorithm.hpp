#pragma once

#include "planner/cost.hpp"

#include <vector>

// An algorithm turns a subproblem into passes, often by way of smaller subproblems. Those for
// Fourier transforms go from the time side, `in`, to the frequency side, `out`. Complex to real is
// solved as real to complex, and then transposed.
namespace fftrig {

/// How the two sides of a subproblem may share memory.
enum class aliasing {
    none,
    transforms, ///< Each transform's output lies in the bytes of its own input.
    slabs       ///< The reals of one m lie in the complex elements of others.
};

/// What one pass would do, if the chip were large enough.
struct subproblem : pass {
    fftrig::aliasing aliasing = aliasing::none;
    /// Whether a side may hold results between passes.
    bool in_is_writable = false;
    bool out_is_writable = false;
    bool is_transposed = false; ///< Its passes will run backwards.
    u64 scratch_begin = 0;      ///< The first free element of each k's scratch.
    bool weighs_ends = false;   ///< As in `problem`.

    [[nodiscard]] std::vector<std::size_t> transformed() const;
};

/// By default, the answer of an algorithm that does not apply.
struct solution {
    double cost = impossible;
    std::vector<pass> passes = {};
    u64 scratch_end = 0;

    solution& operator+=(solution const& next);
};

/// The cheapest solution of any algorithm, unless the preferences ask for one. Of two that cost the
/// same, the earlier is kept.
solution solve(subproblem const& p, target const& on);
using solver = solution(subproblem const& p, target const& on);
/// For a subproblem whose `in` and `out` are as they will run, and which may be complex to real.
solution solve_as_it_runs(subproblem const& p, target const& on, solver* fourier = solve);
/// The same for one that may also have cosine and sine transforms, or the user's filter.
solution solve_any(subproblem const& p, target const& on);
void keep_cheaper(solution& best, solution candidate);
/// For passes that were built as they will run, though the subproblem's may run backwards.
solution in_order_of(subproblem const& p, solution running);

solution on_chip(subproblem const& p, target const& on);
/// Packed if it can be.
solution in_one_pass(subproblem const& p, target const& on);
solution pruned_on_chip(subproblem const& p, target const& on);
solution packed_reals(subproblem const& p, target const& on);
solution by_axes(subproblem const& p, target const& on);
/// Only if the preferences ask for it, as the rough prices cannot tell where it pays.
solution across_axes(subproblem const& p, target const& on);
solution buffered(subproblem const& p, target const& on);
solution cooley_tukey(subproblem const& p, target const& on);
solution bluestein(subproblem const& p, target const& on);
solution resampled(subproblem const& p, target const& on);
/// In one pass, and only where that beats a convolution inside the tile.
solution resampled_on_chip(subproblem const& p, target const& on);
solution by_kinds(subproblem const& p, target const& on);
solution cosine_or_sine(subproblem const& p, target const& on, solver* fourier);
solution fused_convolution(subproblem const& p, target const& on);

/// The dimensions as batches, with their extents on the frequency side.
std::vector<dimension> spectrum_of(std::vector<dimension> dimensions);

/// A packed array in scratch. Its end counts complex elements.
struct scratch_area {
    fftrig::view view;
    u64 end;
};

/// K's stride is only a stand-in, until the scheduler knows all scratch that one k needs.
scratch_area pack(std::vector<dimension> const& dimensions, precision fp, u64 begin,
                  bool is_real = false);

} // namespace fftrig
