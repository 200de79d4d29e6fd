#include "planner/chunk_plan.hpp"

#include "fftrig/layout.hpp"

#include <algorithm>

namespace fftrig {

namespace {

tensor user_tensor(configuration const& cfg, buffer where) {
    bool const input = where == buffer::input;
    side_layout const side = input ? input_layout(cfg) : output_layout(cfg);
    char const* const callback = input ? cfg.callbacks.load_function : cfg.callbacks.store_function;
    tensor t{{where, 0, side.stride[0], side.stride[cfg.dim + 1]}, side.stride};
    t.access.real = !side.is_complex;
    t.access.callback = callback != nullptr ? callback : "";
    t.access.may_be_unaligned = side.is_complex && cfg.type != transform_type::c2c &&
                                may_run_in_place(cfg) && callback == nullptr;
    t.access.scale = input ? 1 : output_factor(cfg);
    return t;
}

configuration with_m(configuration cfg, u64 m) {
    cfg.shape[0] = m;
    return cfg;
}

tensor unscaled(tensor t) {
    t.access.scale = 1;
    return t;
}

} // namespace

u64 slab_size(tensor_extents const& shape, unsigned dim) {
    u64 size = 1;
    for (unsigned i = 0; i <= dim; ++i) {
        size *= shape[i];
    }
    return size;
}

tensor packed_scratch(tensor_extents const& shape, unsigned dim, u64 offset, u64 k_stride) {
    tensor t{{buffer::scratch, offset}, default_istride(dim, shape, transform_type::c2c, false)};
    t.stride[dim + 1] = k_stride;
    return t;
}

ends ends_of(configuration const& cfg) {
    bool const backwards = cfg.type == transform_type::c2r;
    ends e{user_tensor(cfg, backwards ? buffer::output : buffer::input),
           user_tensor(cfg, backwards ? buffer::input : buffer::output), may_run_in_place(cfg),
           false, false};
    e.shared_slabs = e.may_alias && cfg.type != transform_type::c2c && cfg.shape[0] > 1 &&
                     e.time.stride[0] == e.frequency.stride[0];
    e.frequency_is_writable = backwards ? cfg.placement == placement::in_place && !cfg.callbacks
                                        : e.frequency.access.callback.empty();
    return e;
}

chunk_plan::chunk_plan(configuration const& cfg, u64 m, ends const& e, target const& on)
    : cfg_(with_m(cfg, m)), ends_(e), legs_(cfg_), route_(choose_route(cfg_, on)) {
    leg const& first = route_.front();
    bool const exposed = e.shared_slabs && first.how == leg::kind::on_chip;
    whole_slabs_ = exposed && m * leg_slots(cfg_, 1, first.last_axis, on) <=
                                  on.device.local_memory_size / complex_bytes(cfg_.fp);
    bool const detour = exposed && !whole_slabs_;
    ends_with_copy_ = detour && route_.size() == 1;
    if (detour || (route_.size() > 1 && !e.frequency_is_writable)) {
        rest_size_ = slab_size(legs_.spectrum_shape(), cfg_.dim);
    }
    for (std::size_t i = 0; i < route_.size(); ++i) {
        if (needs_work_area(i)) {
            work_size_ = std::max(work_size_, slab_size(legs_.work_shape(route_[i]), cfg_.dim));
        }
    }
}

u64 chunk_plan::padded_points() const {
    u64 points = points_per_transform(cfg_);
    for (leg const& l : route_) {
        if (l.how == leg::kind::bluestein) {
            points = points / cfg_.shape[l.first_axis] * product(l.factors);
        }
    }
    return points;
}

std::vector<transfer> chunk_plan::passes(table_set& chirps, std::vector<transfer>& setup) const {
    bool const backwards = cfg_.type == transform_type::c2r;
    std::vector<transfer> all;
    auto const append = [&](std::vector<transfer> const& more) {
        all.insert(backwards ? all.begin() : all.end(), more.begin(), more.end());
    };
    for (std::size_t i = 0; i < route_.size(); ++i) {
        leg const& l = route_[i];
        tensor const from = i == 0 ? ends_.time : resting_place();
        tensor const to = reaches_frequency(i) ? ends_.frequency : resting_place();
        tensor const work = needs_work_area(i) ? packed_scratch(legs_.work_shape(l), cfg_.dim,
                                                                rest_size_, scratch_per_k())
                                               : unscaled(to);
        if (l.how == leg::kind::on_chip) {
            append(legs_.on_chip(l, from, to, whole_slabs_ && i == 0));
        } else if (l.how == leg::kind::split) {
            append(legs_.split(l, from, work, to));
        } else {
            append(legs_.bluestein(l, from, work, to, chirps, setup));
        }
    }
    if (ends_with_copy_) {
        append({backwards ? legs_.copy(ends_.frequency, resting_place())
                          : legs_.copy(resting_place(), ends_.frequency)});
    }
    return all;
}

bool chunk_plan::reaches_frequency(std::size_t i) const {
    return i + 1 == route_.size() && !ends_with_copy_;
}

/// Where the tensor lies between two legs.
tensor chunk_plan::resting_place() const {
    return rest_size_ > 0 ? packed_scratch(legs_.spectrum_shape(), cfg_.dim, 0, scratch_per_k())
                          : unscaled(ends_.frequency);
}

/// A complex split can work in its destination, if that is writable and is not its source.
bool chunk_plan::needs_work_area(std::size_t i) const {
    if (route_[i].how != leg::kind::split) {
        return route_[i].how == leg::kind::bluestein;
    }
    if (i > 0 || cfg_.type != transform_type::c2c) {
        return true;
    }
    bool const into_scratch = !reaches_frequency(i) && rest_size_ > 0;
    return !into_scratch && (ends_.may_alias || !ends_.frequency_is_writable);
}

} // namespace fftrig
