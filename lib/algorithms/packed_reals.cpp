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
        twin.out_is_writable = can_hold_results(p.in);
        twin.is_transposed = twin.in_is_writable = false;
    }
    return twin;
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
    if (axis.extent < 4 || !is_even(axis.extent)) {
        return false;
    }
    if (reals.find<operation::symmetry>() != nullptr) {
        return true; // It takes each real by itself.
    }
    auto const keeps_pairs = [&](dimension const& d) {
        return &d == &axis || (d.extent == 1 && d.role != role::open_batch) ||
               is_even(reals.address[d.label]);
    };
    auto const takes_pairs = [&](operation::any const& op) {
        auto const* const pad = std::get_if<operation::pad>(&op);
        return pad != nullptr ? pad->position[axis.label] == 0 || is_even(pad->length)
                              : std::holds_alternative<operation::scale>(op);
    };
    return reals.address[axis.label] == 1 && !reals.is_local() &&
           std::ranges::all_of(std::array{reals.at.offset, reals.at.m_stride, reals.at.k_stride},
                               is_even) &&
           std::ranges::all_of(p.dimensions, keeps_pairs) &&
           std::ranges::all_of(reals.operations, takes_pairs);
}

view packed_view(subproblem const& p) {
    view pairs = p.in;
    pairs.element.is_real = false;
    for (operation::any& each : pairs.operations) {
        if (auto* const reals = std::get_if<operation::symmetry>(&each)) {
            reals->re = {0, 2};
            reals->im = {1, 2};
            return pairs;
        }
    }
    for (operation::any& each : pairs.operations) {
        if (auto* const pad = std::get_if<operation::pad>(&each)) {
            pad->length /= pad->position[halved_axis(p).label] != 0 ? 2 : 1;
        }
    }
    auto const half = [](u64 stride) {
        return static_cast<u64>(static_cast<std::int64_t>(stride) / 2);
    };
    pairs.may_be_unaligned = p.in.at.where != buffer::scratch;
    pairs.at = {p.in.at.where, p.in.at.offset / 2, half(p.in.at.m_stride), half(p.in.at.k_stride)};
    for (dimension const& d : p.dimensions) {
        pairs.address.set(d.label, d.role == role::halved ? 1 : half(p.in.address[d.label]));
    }
    return pairs;
}

bool can_hold_results(view const& reals) {
    return reals.element.is_native() &&
           reals.operations.size() == (reals.find<operation::scale>() != nullptr ? 1 : 0);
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
        v->address.set(image_label, v->stride(slowest->label) * (slowest->extent + 1));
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
