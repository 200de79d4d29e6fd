#include "algorithms/root.hpp"

#include <algorithm>
#include <span>

namespace fftrig {

namespace {

/// Sets the weights of the axes, and how they move the operand.
form strides_of(storage const& stored, operand& at) {
    form address;
    for (std::size_t i = 0; i < stored.axes.size(); ++i) {
        address.set(axis_label(i), static_cast<u64>(stored.axes[i].stride));
    }
    at.m_stride = stored.axes.front().extent > 1 ? address[axis_label(0)] : 0;
    at.k_stride = static_cast<u64>(stored.axes.back().stride);
    return address;
}

/// Butterflies get the sum of reals exactly, but convolutions do not.
std::optional<operation::real_sum> real_sum_of(problem const& p, target const& on) {
    form number;
    u64 points = 1;
    bool convolves = false;
    for (std::size_t i = 0; i < p.axes.size(); ++i) {
        if (axis const& a = p.axes[i]; a.is_fourier()) {
            number.set(axis_label(i), points);
            points *= whole_extent(p, a, side::out);
            convolves = convolves || (a.role == axis_role::transform && a.length > 1 &&
                                      prime_factors(a.length).back() > on.prefer.max_direct_prime);
        }
    }
    return convolves && p.changes_type() && p.in.element.is_real
               ? std::optional(operation::real_sum{number})
               : std::nullopt;
}

view user_view(problem const& p, side s, target const& on) {
    endpoint const& end = p.at(s);
    view v{{s == side::in ? buffer::input : buffer::output}, end.element};
    v.address = strides_of(storage_of(p, s), v.at);
    v.may_be_unaligned =
        p.changes_type() && !end.element.is_real && may_run_in_place(p) && end.callback.empty();
    for (std::size_t i = 0; i < p.axes.size(); ++i) {
        if (u64 const extent = p.axes[i].cut_extent(s); extent != 0) {
            v.operations.emplace_back(operation::pad{{axis_label(i), 1}, extent});
        }
    }
    if (s == side::out) {
        if (auto const sum = real_sum_of(p, on)) {
            v.operations.emplace_back(*sum);
        }
        v.operations.emplace_back(operation::scale{});
    }
    if (!end.callback.empty()) {
        v.operations.emplace_back(operation::callback{end.callback});
    }
    return v;
}

filter user_filter(problem const& p) {
    operation::multiply product{{}, {buffer::filter}, p.filtering == filtering::correlate};
    product.position = strides_of(filter_storage(p), product.at);
    return {view{product.at, {scalar_of(p.compute)}, {}, {product}}};
}

std::vector<dimension> dimensions_of(problem const& p) {
    std::vector<dimension> all;
    for (axis const& a : std::span(p.axes).first(p.axes.size() - 1)) {
        bool const is_idle = a.is_batch() || (a.is_fourier() && a.length == 1);
        all.push_back({.extent = a.length,
                       .role = a.role == axis_role::halved ? role::halved
                               : is_idle                   ? role::batch
                                                           : role::transform,
                       .label = axis_label(all.size()),
                       .kind = a.kind});
    }
    all.push_back({1, role::open_batch, axis_label(all.size())});
    if (auto const halved = std::ranges::find(all, role::halved, &dimension::role);
        halved != all.end()) {
        std::rotate(std::ranges::find_if(all, &dimension::is_transformed), halved, halved + 1);
    }
    return all;
}

} // namespace

subproblem root_of(problem const& p, target const& on) {
    subproblem root{{p.compute, p.sign, dimensions_of(p), user_view(p, side::in, on),
                     user_view(p, side::out, on)}};
    root.weighs_ends = p.weighs_ends;
    if (p.has_filter()) {
        root.filter = user_filter(p);
    }
    auto const is_whole = [&](side s) { return p.at(s).element.is_native() && !p.is_cut(s); };
    root.is_transposed = p.changes_type() && p.out.element.is_real && !p.has_cosines_or_sines();
    root.out_is_writable = root.is_transposed ? p.placement == placement::in_place &&
                                                    !p.has_callbacks() && is_whole(side::in)
                                              : p.out.callback.empty() && is_whole(side::out);
    if (root.is_transposed) {
        std::swap(root.in, root.out);
    }
    if (may_run_in_place(p)) {
        root.aliasing = shares_slabs(p) ? aliasing::slabs : aliasing::transforms;
    }
    return root;
}

} // namespace fftrig
