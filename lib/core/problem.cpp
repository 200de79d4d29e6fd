#include "core/problem.hpp"

#include "core/text.hpp"

#include <algorithm>

namespace fftrig {

namespace {

/// Each row is transformed within its own bytes. The rows of all m may share theirs, as a slab.
bool is_padded_real_layout(storage const& real, storage const& complex) {
    auto const in_step = [&](std::size_t i) {
        return real.axes[i].stride == complex.axes[i].stride;
    };
    auto const reach = [&](std::size_t i) {
        return (complex.axes[i].extent - 1) * static_cast<u64>(complex.axes[i].stride);
    };
    if (real.axes[1].extent > 1 && !in_step(1)) {
        return false;
    }
    bool const slab_holds_m = real.axes[0].extent > 1 && in_step(0);
    std::vector<std::size_t> outer;
    for (std::size_t i = 0; i < real.axes.size(); ++i) {
        if (real.axes[i].extent > 1 && i != 1 && (i != 0 || !slab_holds_m)) {
            outer.push_back(i);
        }
    }

    // The slabs must not interleave: taken by rising stride, each axis clears those before it.
    std::ranges::sort(outer, {}, [&](std::size_t i) { return complex.axes[i].stride; });
    u64 span = 1 + reach(1) + (slab_holds_m ? reach(0) : 0);
    for (std::size_t const i : outer) {
        auto const stride = static_cast<u64>(complex.axes[i].stride);
        if (static_cast<u64>(real.axes[i].stride) != 2 * stride || stride < span) {
            return false;
        }
        span += reach(i);
    }
    return true;
}

} // namespace

bool problem::is_empty() const {
    return std::ranges::any_of(axes, [](axis const& a) { return a.length == 0; });
}

std::vector<u64> problem::lengths() const {
    std::vector<u64> all;
    for (axis const& a : axes) {
        if (a.kind != axis_kind::batch) {
            all.push_back(a.length);
        }
    }
    return all;
}

u64 storage::span_bytes() const {
    u64 last = 0;
    for (stored_axis const& a : axes) {
        if (a.extent == 0) {
            return 0;
        }
        last += (a.extent - 1) * static_cast<u64>(a.stride);
    }
    return (last + 1) * element.bytes();
}

storage storage_of(problem const& p, side s) {
    storage stored{{}, p.at(s).element};
    stored.axes.reserve(p.axes.size());
    for (axis const& a : p.axes) {
        bool const has_half = a.kind == axis_kind::halved && !stored.element.is_real;
        stored.axes.push_back(
            {has_half ? a.length / 2 + 1 : a.length, s == side::in ? a.in_stride : a.out_stride});
    }
    return stored;
}

bool strides_allow_in_place(problem const& p) {
    if (p.is_empty()) {
        return true;
    }
    if (p.is_real()) {
        storage const in = storage_of(p, side::in);
        storage const out = storage_of(p, side::out);
        return in.element.is_real ? is_padded_real_layout(in, out) : is_padded_real_layout(out, in);
    }
    return std::ranges::all_of(
        p.axes, [](axis const& a) { return a.length == 1 || a.in_stride == a.out_stride; });
}

bool may_run_in_place(problem const& p) {
    return p.placement != placement::out_of_place && strides_allow_in_place(p);
}

std::string kernel_key(problem const& p) {
    // The bindings stop compiling when a member is added that the key lacks.
    auto const& [axes, compute, sign, in, out, where, factor, source, takes_user_data] = p;
    std::string key = concat(real_bytes(compute), ' ', sign, ' ', static_cast<int>(where),
                             may_run_in_place(p) ? " aliased" : "", takes_user_data ? " user" : "");
    for (axis const& a : axes) {
        auto const& [kind, length, in_stride, out_stride] = a;
        key += concat(';', static_cast<int>(kind), ' ', &a == &axes.back() ? 0 : length, ' ',
                      in_stride, ' ', out_stride);
    }
    for (endpoint const* const end : {&in, &out}) {
        auto const& [part, is_real] = end->element;
        key += concat(';', real_bytes(part), is_real ? 'r' : 'c', end->callback);
    }
    return concat(key, ';', source);
}

} // namespace fftrig
