#include "planner/pass.hpp"

#include <algorithm>
#include <numeric>

namespace fftrig {

namespace {

bool may_merge(dimension const& d) {
    return d.role == role::batch && !d.indivisible && !d.counts_units && d.fixed_block == 0;
}

bool merge_one_pair(std::vector<dimension>& dimensions, std::vector<form const*> const& forms) {
    for (dimension& inner : dimensions) {
        for (auto outer = dimensions.begin(); outer != dimensions.end(); ++outer) {
            auto const continues = [&](form const* f) {
                return (*f)[outer->label] == (*f)[inner.label] * inner.extent;
            };
            if (&inner != &*outer && may_merge(inner) && may_merge(*outer) &&
                std::ranges::all_of(forms, continues)) {
                inner.extent *= outer->extent;
                dimensions.erase(outer);
                return true;
            }
        }
    }
    return false;
}

} // namespace

bool pass::halves() const {
    return std::ranges::find(dimensions, role::halved, &dimension::role) != dimensions.end();
}

operation::multiply const* pass::product() const {
    return (filter && filter->users ? *filter->users : out).find<operation::multiply>();
}

bool pass::ends_resampling() const {
    auto const* const lower_bins = out.find<operation::correct>();
    return out.find<operation::shorten>() != nullptr ||
           (lower_bins != nullptr && lower_bins->shape.made_for != window::use::plain);
}

form const* pass::resampled_position() const {
    if (resampling() != nullptr) {
        return &resampling()->position;
    }
    if (auto const* const all_bins = out.find<operation::shorten>()) {
        return &all_bins->position;
    }
    return ends_resampling() ? &out.find<operation::correct>()->position : nullptr;
}

bool pass::resamples_interleaved_rows() const {
    form const* const position = resampled_position();
    if (position == nullptr) {
        return false;
    }
    for (auto const i : by_rising_stride(*this, resampling() != nullptr ? side::in : side::out)) {
        if (dimension const& d = dimensions[i]; d.extent > 1) {
            return (*position)[d.label] == 0;
        }
    }
    return false;
}

bool pass::only_resamples() const {
    return resampling() != nullptr && std::ranges::none_of(dimensions, &dimension::is_transformed);
}

transform_type pass::type() const {
    if (!halves() && !untangling) {
        return transform_type::c2c;
    }
    return time_side() == side::in && !untangles(side::in) ? transform_type::r2c
                                                           : transform_type::c2r;
}

u64 element_bytes(pass const& p, side s) {
    return p.at(s).stored().bytes();
}

u64 stride_of(pass const& p, std::size_t dimension, side s) {
    return p.at(s).stride(p.dimensions[dimension].label);
}

u64 extent_of(pass const& p, std::size_t dimension, side s) {
    auto const& d = p.dimensions[dimension];
    return d.role == role::halved && !p.at(s).element.is_real ? d.extent / 2 + 1 : d.extent;
}

std::vector<std::size_t> by_rising_stride(pass const& p, side s) {
    std::vector<std::size_t> order(p.dimensions.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(stride_of(p, i, s), i); });
    return order;
}

std::vector<form const*> positions_of(pass const& p) {
    std::vector<form const*> forms;
    for (view const* const v : {&p.in, &p.out}) {
        for_each_position(*v, [&](form const& f) { forms.push_back(&f); });
    }
    if (p.filter && p.filter->users) {
        for_each_position(*p.filter->users, [&](form const& f) { forms.push_back(&f); });
    } else if (p.filter) {
        forms.push_back(&p.filter->position);
    }
    if (p.untangling) {
        forms.push_back(&p.untangling->position);
    }
    return forms;
}

pass simplified(pass p) {
    std::erase_if(p.dimensions, [](dimension const& d) {
        return d.extent == 1 && d.role != role::open_batch && d.role != role::halved;
    });
    std::vector<form const*> forms = positions_of(p);
    forms.insert(forms.end(), {&p.in.address, &p.out.address});
    while (merge_one_pair(p.dimensions, forms)) {
    }
    return p;
}

std::vector<pass> transposed(std::vector<pass> passes) {
    std::ranges::reverse(passes);
    for (pass& p : passes) {
        std::swap(p.in, p.out);
        p.sign = p.filter ? -p.sign : p.sign;
        if (p.untangling) {
            p.untangling->where = p.untangles(side::in) ? side::out : side::in;
        }
    }
    return passes;
}

} // namespace fftrig
