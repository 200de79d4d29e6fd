#include "bench/libraries/adapter_problem.hpp"

#include "harness/cases/sweep_case.hpp"
#include "harness/device/array_place.hpp"

#include <fftrig/bad_configuration.hpp>

#include <algorithm>

namespace fftrig::bench {
namespace {

struct listed_axis {
    fftrig_adapter_axis axis;
    fftrig_adapter_axis_detail detail;
};

listed_axis listed(axis const& a, std::int64_t filter_stride) {
    auto const number = [](u64 n) { return static_cast<std::ptrdiff_t>(n); };
    return {{number(a.length), a.in_stride, a.out_stride},
            {static_cast<fftrig_adapter_kind>(a.kind), number(a.in_extent), number(a.out_extent),
             filter_stride}};
}

bool continues(listed_axis const& outer, listed_axis const& inner) {
    auto const length = inner.axis.length;
    return outer.axis.input_stride == length * inner.axis.input_stride &&
           outer.axis.output_stride == length * inner.axis.output_stride &&
           outer.detail.filter_stride == length * inner.detail.filter_stride;
}

bool join_one_pair(std::vector<listed_axis>& batch) {
    for (auto outer = batch.begin(); outer != batch.end(); ++outer) {
        for (listed_axis& inner : batch) {
            if (&inner != &*outer && continues(*outer, inner)) {
                inner.axis.length *= outer->axis.length;
                batch.erase(outer);
                return true;
            }
        }
    }
    return false;
}

/// Of length 1, with strides that span a transform, as some libraries check them all the same.
listed_axis batch_of_one(fftrig::problem const& p) {
    auto const span = [&](side s) {
        std::vector<stored_axis> const axes = storage_of(p, s).axes;
        std::int64_t most = 1;
        for (std::size_t i = 1; i + 1 < axes.size(); ++i) {
            most = std::max(most, to_stride(axes[i].extent * magnitude(axes[i].stride)));
        }
        return most;
    };
    axis one{axis_role::batch, 1, span(side::in), span(side::out)};
    if (p.placement == placement::in_place) {
        std::int64_t const larger = std::max(one.in_stride, one.out_stride);
        std::int64_t const complex = p.in.element.is_real ? one.out_stride : one.in_stride;
        one.in_stride = !p.changes_type() ? larger : complex * (p.in.element.is_real ? 2 : 1);
        one.out_stride = !p.changes_type() ? larger : complex * (p.out.element.is_real ? 2 : 1);
    }
    return listed(one, 0);
}

fftrig_adapter_side_detail detail_of(fftrig::problem const& p, side s) {
    verify::array_place const place = verify::place_of(p, s);
    return {static_cast<fftrig_adapter_scalar>(place.layout.element.part), place.origin,
            place.layout.element.is_split ? place.origin + place.imaginary_distance : 0};
}

/// Each with its name, for a refusal.
std::vector<std::pair<fftrig_adapter_feature, char const*>>
features_of(fftrig::problem const& p, fftrig_adapter_problem const& simple) {
    std::vector<std::pair<fftrig_adapter_feature, char const*>> found;
    auto const note = [&](bool holds, fftrig_adapter_feature feature, char const* name) {
        if (holds) {
            found.emplace_back(feature, name);
        }
    };
    auto const runs_backwards = [](axis const& a) {
        return a.length > 1 && (a.in_stride < 0 || a.out_stride < 0);
    };
    note(simple.rank > 3 || simple.batch_rank > 2, FFTRIG_ADAPTER_MANY_AXES, "so many axes");
    note(std::ranges::any_of(p.axes, runs_backwards), FFTRIG_ADAPTER_NEGATIVE_STRIDES,
         "negative strides");
    note(p.has_cosines_or_sines(), FFTRIG_ADAPTER_COSINES_AND_SINES, "cosine and sine transforms");
    note(p.weighs_ends, FFTRIG_ADAPTER_ORTHO, "ortho");
    note(is_narrow(p.in.element.part) || is_narrow(p.out.element.part), FFTRIG_ADAPTER_NARROW_TYPES,
         "narrow storage types");
    note(p.in.element.is_split || p.out.element.is_split, FFTRIG_ADAPTER_SPLIT_PARTS,
         "split arrays");
    note(p.is_cut(side::in) || p.is_cut(side::out), FFTRIG_ADAPTER_PADDING, "padding");
    note(p.has_filter(), FFTRIG_ADAPTER_CONVOLUTION, "convolutions");
    return found;
}

bool is_packed_with_batch_first(fftrig::problem const& p) {
    std::vector<axis> axes = p.axes;
    std::erase_if(axes, [](axis const& a) { return a.is_batch() && a.length == 1; });
    auto const rank = [](axis const& a) {
        return a.role == axis_role::halved ? 0 : a.is_batch() ? 2 : 1;
    };
    return std::ranges::is_sorted(axes, {}, rank) && verify::has_default_strides(p);
}

} // namespace

adapter_problem::adapter_problem(any_transform const& transform)
    : fftrig_adapter_problem{}, descriptor_(transform.to_string()) {
    auto const& p = transform.get();
    std::vector<stored_axis> const spectrum = filter_storage(p).axes;
    std::vector<listed_axis> transformed;
    std::vector<listed_axis> halved;
    std::vector<listed_axis> batches;
    for (std::size_t i = p.axes.size(); i-- > 0;) {
        axis const& a = p.axes[i];
        bool const is_idle =
            a.length == 1 && a.role != axis_role::halved && a.kind == transform_kind::fourier;
        if (!is_idle) {
            (a.is_batch()                  ? batches
             : a.role == axis_role::halved ? halved
                                           : transformed)
                .push_back(listed(a, p.has_filter() ? spectrum[i].stride : 0));
        }
    }
    transformed.insert(transformed.end(), halved.begin(), halved.end());
    if (transformed.empty()) {
        transformed.push_back(listed(*std::ranges::find(p.axes, false, &axis::is_batch), 0));
    }
    while (join_one_pair(batches)) {
    }
    if (batches.empty()) {
        batches.push_back(batch_of_one(p));
    }
    rank = static_cast<int>(transformed.size());
    batch_rank = static_cast<int>(batches.size());
    transformed.insert(transformed.end(), batches.begin(), batches.end());
    for (auto const& [each, detail] : transformed) {
        axes_.push_back(each);
        details_.push_back(detail);
    }
    axes = axes_.data();
    batch = axes + rank;
    axis_details = details_.data();
    batch_details = axis_details + rank;

    descriptor = descriptor_.c_str();
    type = static_cast<fftrig_adapter_type>((p.in.element.is_real ? 1 : 0) +
                                            (p.out.element.is_real ? 2 : 0));
    is_double = p.compute == precision::f64;
    sign = p.sign;
    is_packed = is_packed_with_batch_first(p);
    input_detail = detail_of(p, side::in);
    output_detail = detail_of(p, side::out);
    correlates = p.filtering == filtering::correlate;
    named_features_ = features_of(p, *this);
    for (auto const& [feature, name] : named_features_) {
        features |= feature;
    }
}

void adapter_problem::require_features(fftrig_adapter const& adapter) const {
    for (auto const& [feature, name] : named_features_) {
        if ((adapter.features & feature) == 0) {
            throw bad_configuration(std::string("its adapter does not take ") + name);
        }
    }
}

} // namespace fftrig::bench
