// A real transform of even length 2 h, as the complex one of z[j] = x[2 j] + i x[2 j + 1]. With
// a = Z[k], b = conj(Z[h - k]) and w = exp(-pi i / h), its bins are untangled in pairs:
//
//     X[k]           = ((a + b) - i w^k (a - b)) / 2,
//     conj(X[h - k]) = ((a + b) + i w^k (a - b)) / 2.
//
// Along the other transformed axes, the partner of a bin is its negative.

#include "algorithms/packed_reals.hpp"

#include <array>
#include <utility>

namespace fftrig {

namespace {

dimension const& halved_axis(pass const& p) {
    return *std::ranges::find(p.dimensions, role::halved, &dimension::role);
}

/// The complex transform, from its input to its output as they will be when it runs.
subproblem complex_twin(subproblem const& p) {
    subproblem twin = p;
    twin.in = packed_view(p);
    dimension& axis = *std::ranges::find(twin.dimensions, role::halved, &dimension::role);
    axis = {axis.extent / 2, role::transform, axis.label};
    twin.untangling = {p.is_transposed ? side::in : side::out, {axis.label, 1}, axis.extent};
    if (p.is_transposed) {
        std::swap(twin.in, twin.out);
        twin.out_is_writable = true;
        twin.is_transposed = false;
    }
    return twin;
}

solution in_order_of(subproblem const& p, solution running) {
    running.passes = p.is_transposed ? transposed(running.passes) : running.passes;
    return running;
}

/// For a transform whose own passes cannot untangle. The two steps meet in the output.
solution with_own_pass(subproblem twin, target const& on) {
    untangling const how = *std::exchange(twin.untangling, std::nullopt);
    subproblem own = twin;
    own.dimensions = spectrum_of(twin.dimensions);
    untangle_across_columns(own, how);
    bool const comes_first = how.where == side::in;
    (comes_first ? own : twin).out = (comes_first ? twin : own).in = plain(twin.out);
    twin.aliasing = comes_first ? aliasing::transforms : twin.aliasing;

    solution both = comes_first ? on_chip(own, on) : solve(twin, on);
    return both += comes_first ? solve(twin, on) : on_chip(own, on);
}

} // namespace

bool can_pack(subproblem const& p, target const& on) {
    constexpr u64 least_local_bytes = 256;
    if (!on.prefer.pack_reals || on.prefer.lanes > 1 || !p.halves() ||
        p.aliasing == aliasing::slabs || p.sign != (p.is_transposed ? 1 : -1) ||
        on.device.local_memory_size < least_local_bytes) {
        return false;
    }
    dimension const& axis = halved_axis(p);
    view const& reals = p.in;
    auto const is_even = [](u64 n) { return n % 2 == 0; };
    auto const keeps_pairs = [&](dimension const& d) {
        return &d == &axis || (d.extent == 1 && d.role != role::open_batch) ||
               is_even(reals.address[d.label]);
    };
    return axis.extent >= 4 && reals.address[axis.label] == 1 &&
           std::ranges::all_of(
               std::array{axis.extent, reals.at.offset, reals.at.m_stride, reals.at.k_stride},
               is_even) &&
           std::ranges::all_of(p.dimensions, keeps_pairs) &&
           reals.operations.size() == (reals.find<operation::scale>() != nullptr ? 1 : 0);
}

view packed_view(subproblem const& p) {
    view pairs = p.in;
    pairs.element.is_real = false;
    pairs.may_be_unaligned = true;
    pairs.at = {p.in.at.where, p.in.at.offset / 2, p.in.at.m_stride / 2, p.in.at.k_stride / 2};
    for (dimension const& d : p.dimensions) {
        pairs.address.set(d.label, d.role == role::halved ? 1 : p.in.address[d.label] / 2);
    }
    return pairs;
}

void untangle_across_columns(pass& p, untangling how) {
    dimension* slowest = nullptr;
    for (dimension& d : p.dimensions) {
        if (!d.is_transformed() && how.position[d.label] != 0) {
            how.columns *= d.extent;
            bool const is_slower =
                slowest == nullptr || how.position[d.label] > how.position[slowest->label];
            slowest = is_slower ? &d : slowest;
        }
    }
    slowest->extent = slowest->extent / 2 + 1;
    for (view* const v : {&p.in, &p.out}) {
        // It tells the tiler that the image lies far away. No address uses it.
        v->address.set(image_label, v->address[slowest->label] * (slowest->extent + 1));
    }
    p.dimensions.insert(p.dimensions.begin(), {2, role::batch, image_label, true});
    p.untangling = how;
}

solution packed_on_chip(subproblem const& p, target const& on) {
    return can_pack(p, on) ? in_order_of(p, on_chip(complex_twin(p), on)) : solution{};
}

solution packed_reals(subproblem const& p, target const& on) {
    if (!can_pack(p, on) || p.transformed().size() != 1) {
        return {};
    }
    subproblem const twin = complex_twin(p);
    solution best = cooley_tukey(twin, on);
    if (best.cost == impossible && twin.out_is_writable) {
        best = with_own_pass(twin, on);
    }
    return in_order_of(p, best);
}

} // namespace fftrig
