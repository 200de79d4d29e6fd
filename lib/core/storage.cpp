#include "core/storage.hpp"

#include <algorithm>

namespace fftrig {

namespace {

u64 stored_extent(problem const& p, axis const& a, side s) {
    return a.cut_extent(s) != 0 ? a.cut_extent(s) : whole_extent(p, a, s);
}

bool counts_in_pairs(problem const& p, axis const& a, side s) {
    return a.role == axis_role::halved && p.changes_type() && p.at(s).element.is_real;
}

/// The elements along an axis that either side has. Two reals of a halved axis count as one.
u64 shared_extent(problem const& p, axis const& a) {
    auto const of = [&](side s) {
        return ceil_div(stored_extent(p, a, s), counts_in_pairs(p, a, s) ? 2 : 1);
    };
    return std::max(of(side::in), of(side::out));
}

/// Each row is transformed within its own bytes. The rows of all m may share theirs, as a slab.
bool is_padded_real_layout(problem const& p) {
    side const real = p.in.element.is_real ? side::in : side::out;
    side const complex = real == side::in ? side::out : side::in;
    auto const reach = [&](axis const& a) {
        return (shared_extent(p, a) - 1) * magnitude(a.stride(complex));
    };
    u64 span = 1;
    std::vector<axis const*> outer;
    for (axis const& a : p.axes) {
        if (a.length == 1) {
            continue;
        }
        if (a.role != axis_role::halved && !(&a == p.axes.data() && shares_slabs(p))) {
            outer.push_back(&a);
        } else if (a.in_stride != a.out_stride || a.in_stride < 0) {
            return false;
        } else {
            span += reach(a);
        }
    }
    // The slabs must not interleave: taken by rising stride, each axis clears those before it.
    std::ranges::sort(outer, {}, [&](axis const* a) { return magnitude(a->stride(complex)); });
    for (axis const* const a : outer) {
        if (static_cast<u64>(a->stride(real)) != 2 * static_cast<u64>(a->stride(complex)) ||
            magnitude(a->stride(complex)) < span) {
            return false;
        }
        span += reach(*a);
    }
    return true;
}

} // namespace

u64 storage::size() const {
    u64 count = 1;
    for (stored_axis const& a : axes) {
        count *= a.extent;
    }
    return count;
}

u64 storage::span_bytes() const {
    u64 last = 0;
    for (stored_axis const& a : axes) {
        last += (a.extent - 1) * magnitude(a.stride);
    }
    return size() == 0 ? 0 : (last + 1) * element.bytes();
}

u64 storage::bytes_before() const {
    u64 elements = 0;
    for (stored_axis const& a : axes) {
        elements += a.stride < 0 ? (a.extent - 1) * magnitude(a.stride) : 0;
    }
    return size() == 0 ? 0 : elements * element.bytes();
}

u64 whole_extent(problem const& p, axis const& a, side s) {
    return a.role == axis_role::halved && !p.at(s).element.is_real ? a.length / 2 + 1 : a.length;
}

void drop_needless_cuts(problem& p) {
    for (axis& a : p.axes) {
        a.in_extent = a.in_extent == whole_extent(p, a, side::in) ? 0 : a.in_extent;
        a.out_extent = a.out_extent == whole_extent(p, a, side::out) ? 0 : a.out_extent;
    }
}

storage storage_of(problem const& p, side s) {
    storage stored{{}, p.at(s).element};
    stored.axes.reserve(p.axes.size());
    for (axis const& a : p.axes) {
        stored.axes.push_back({stored_extent(p, a, s), a.stride(s)});
    }
    return stored;
}

storage filter_storage(problem const& p) {
    storage filter{{}, {scalar_of(p.compute)}};
    u64 size = 1;
    for (axis const& a : p.axes) {
        bool const varies = !a.is_batch() || a.is_channel;
        u64 const extent = a.role == axis_role::halved ? a.length / 2 + 1 : varies ? a.length : 1;
        filter.axes.push_back({extent, varies ? to_stride(size) : 0});
        size *= extent;
    }
    return filter;
}

void set_packed_strides(problem& p, bool in_place) {
    for (side const s : {side::in, side::out}) {
        u64 size = 1;
        for (axis& a : p.axes) {
            (s == side::in ? a.in_stride : a.out_stride) = to_stride(size);
            size *= in_place ? shared_extent(p, a) * (counts_in_pairs(p, a, s) ? 2 : 1)
                             : stored_extent(p, a, s);
        }
    }
}

bool has_packed_strides(problem const& p, bool in_place) {
    problem packed = p;
    set_packed_strides(packed, in_place);
    return std::ranges::equal(p.axes, packed.axes, [](axis const& a, axis const& b) {
        return a.in_stride == b.in_stride && a.out_stride == b.out_stride;
    });
}

bool shares_slabs(problem const& p) {
    axis const& m = p.axes.front();
    return p.changes_type() && m.length > 1 && m.in_stride == m.out_stride;
}

char const* obstacle_in_place(problem const& p) {
    if (p.is_empty()) {
        return nullptr;
    }
    if (p.in.element.part != p.out.element.part ||
        p.in.element.is_split != p.out.element.is_split) {
        return "in place needs both sides to store their numbers alike";
    }
    if (!p.changes_type()) {
        auto const is_in_step = [](axis const& a) {
            return a.length == 1 || a.in_stride == a.out_stride;
        };
        return std::ranges::all_of(p.axes, is_in_step)
                   ? nullptr
                   : "in place needs equal input and output strides";
    }
    if (!is_padded_real_layout(p)) {
        return "in place needs the padded real layout: equal strides along M and the halved axis, "
               "and real strides twice the complex ones along the others";
    }
    return shares_slabs(p) && !p.is_plain()
               ? "in place, real rows may interleave only in a plain Fourier transform; make the "
                 "halved axis the fastest"
               : nullptr;
}

} // namespace fftrig
