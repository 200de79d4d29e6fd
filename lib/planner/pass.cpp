#include "planner/pass.hpp"

#include <algorithm>
#include <numeric>

namespace fftrig {

namespace {

bool continues(weights const& inner, u64 extent, weights const& outer) {
    return outer.offset == inner.offset * extent && outer.position == inner.position * extent &&
           outer.twiddle_row == inner.twiddle_row * extent &&
           outer.twiddle_column == inner.twiddle_column * extent;
}

bool continues(dimension const& inner, dimension const& outer) {
    return inner.role == role::batch && outer.role == role::batch && !inner.indivisible &&
           !outer.indivisible && !inner.counts_units && !outer.counts_units &&
           continues(inner.in, inner.extent, outer.in) &&
           continues(inner.out, inner.extent, outer.out) &&
           outer.filter == inner.filter * inner.extent;
}

bool merge_one_pair(std::vector<dimension>& dimensions) {
    for (dimension& inner : dimensions) {
        for (auto outer = dimensions.begin(); outer != dimensions.end(); ++outer) {
            if (&inner != &*outer && continues(inner, *outer)) {
                inner.extent *= outer->extent;
                dimensions.erase(outer);
                return true;
            }
        }
    }
    return false;
}

std::size_t first_transformed(pass const& p) {
    auto const found = std::find_if(p.dimensions.begin(), p.dimensions.end(),
                                    [](dimension const& d) { return d.role == role::transform; });
    return static_cast<std::size_t>(found - p.dimensions.begin());
}

} // namespace

u64 element_bytes(pass const& p, side s) {
    return complex_bytes(p.fp) / (view_of(p, s).real ? 2 : 1);
}

u64 stride_of(pass const& p, std::size_t dimension, side s) {
    weights const& w = weights_of(p.dimensions[dimension], s);
    return w.offset + w.position * view_of(p, s).position_stride;
}

u64 extent_of(pass const& p, std::size_t dimension, side s) {
    u64 const extent = p.dimensions[dimension].extent;
    bool const halved =
        p.type != transform_type::c2c && !view_of(p, s).real && dimension == first_transformed(p);
    return halved ? extent / 2 + 1 : extent;
}

std::vector<std::size_t> by_rising_stride(pass const& p, side s) {
    std::vector<std::size_t> order(p.dimensions.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
        return stride_of(p, a, s) < stride_of(p, b, s);
    });
    return order;
}

pass simplified(pass p) {
    std::vector<dimension> kept;
    for (std::size_t i = 0; i < p.dimensions.size(); ++i) {
        dimension const& d = p.dimensions[i];
        bool const changes_type = p.type != transform_type::c2c && i == first_transformed(p);
        if (d.extent > 1 || d.role == role::open_batch || changes_type) {
            kept.push_back(d);
        }
    }
    while (merge_one_pair(kept)) {
    }
    p.dimensions = std::move(kept);
    return p;
}

pass transposed(pass p) {
    std::swap(p.in, p.out);
    for (dimension& d : p.dimensions) {
        std::swap(d.in, d.out);
    }
    if (p.type != transform_type::c2c) {
        p.type = p.type == transform_type::r2c ? transform_type::c2r : transform_type::r2c;
    }
    return p;
}

} // namespace fftrig
