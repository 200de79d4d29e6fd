#include "planner/stages.hpp"

#include <algorithm>

namespace fftrig {

namespace {

using digit_kind = task_digit::kind;

stage stage_along(std::vector<factor> const& factors, action what, std::size_t own,
                  std::size_t level) {
    stage s{.what = what, .along = own, .level = level, .radix = factors[own].radices[level]};
    s.digits.reserve(factors.size());
    for (std::size_t i = 0; i < factors.size(); ++i) {
        factor const& m = factors[i];
        if (i != own) {
            s.digits.push_back({digit_kind::coordinate, i, 0, m.hermitian ? m.slots(0) : m.length});
            continue;
        }
        for (std::size_t other = 0; other < m.radices.size(); ++other) {
            if (other != level) {
                s.digits.push_back({digit_kind::level, i, other, m.radices[other]});
            }
        }
    }
    return s;
}

stage copy_stage(tiled_pass const& k, side global) {
    bool const frequency = global == k.frequency_side();
    bool const halved = frequency && k.halves();
    stage s{.what = frequency ? action::copy_frequency : action::copy_time};
    s.digits.reserve(k.factors.size());
    for (std::size_t i = 0; i < k.factors.size(); ++i) {
        factor const& m = k.factors[i];
        if (!halved || m.dimension != k.factors.front().dimension) {
            s.digits.push_back({digit_kind::coordinate, i, 0, m.length});
        } else if (i == 0) {
            s.digits.push_back({digit_kind::bin, 0, 0, extent_of(k, m.dimension, global)});
        }
    }
    s.digits = digits_by_stride(k, s, global);
    return s;
}

stage untangling_stage(tiled_pass const& k, target const& on) {
    untangling const& how = *k.untangling;
    bool const in_pairs =
        on.prefer.untangle_in_pairs || how.where == side::in || k.mirrors_columns();
    stage s{.what = action::untangle, .radix = in_pairs ? 2U : 1U};
    for (std::size_t i = 0; i < k.factors.size(); ++i) {
        factor const& m = k.factors[i];
        label const along = k.dimensions[m.dimension].label;
        if (k.mirrors_columns() ? along != image_label : how.position[along] == 0) {
            s.digits.push_back({digit_kind::coordinate, i, 0, m.length});
        } else if (!k.mirrors_columns() && m.frequency_weight == 1) {
            s.digits.push_back(
                {digit_kind::bin, i, 0, in_pairs ? ceil_div(how.length, 2) : how.length + 1});
        }
    }
    s.digits = digits_by_stride(k, s, how.where);
    return s;
}

/// Whether the outermost stage on the side of the bins can untangle them.
bool can_pair(tiled_pass const& k, stage const& s, target const& on) {
    factor const& own = k.factors[s.along];
    side const bins = k.untangling->where;
    // Bins 0 and h of other axes must first be made Hermitian, which takes further loads.
    bool const has_one_axis =
        std::ranges::count(k.dimensions, true, &dimension::is_transformed) == 1;
    return own.how == method::butterfly && (bins == side::out || has_one_axis) &&
           k.weight(own, bins) * s.radix == k.dimensions[own.dimension].extent &&
           4 * s.radix <= register_points(on.fp, on.device) + 1;
}

/// Only one task of each two remains: that of image 0, or that with the lower bin.
void pair_tasks(tiled_pass const& k, stage& s) {
    u64 bins = 1;
    std::size_t along = 0;
    std::erase_if(s.digits, [&](task_digit const& digit) {
        label const name = k.dimensions[k.factors[digit.along].dimension].label;
        bool const goes =
            k.mirrors_columns() ? name == image_label : k.untangling->position[name] != 0;
        bins *= goes ? digit.extent : 1;
        along = goes ? digit.along : along;
        return goes;
    });
    if (!k.mirrors_columns()) {
        s.digits.push_back({digit_kind::bin, along, 0, bins / 2 + 1});
    }
    s.is_paired = true;
}

u64 global_stride(tiled_pass const& k, task_digit const& digit, side global) {
    factor const& m = k.factors[digit.along];
    u64 const stride = stride_of(k, m.dimension, global);
    if (digit.what == digit_kind::bin) {
        return stride;
    }
    return stride * k.weight(m, global) *
           (digit.what == digit_kind::level ? product_after(m.radices, digit.level) : 1);
}

bool needs_copy(tiled_pass const& k, stage const& outermost, side global, target const& on) {
    if (k.factors[outermost.along].how == method::rader) {
        return true; // Its permutation would scatter the accesses.
    }
    if (k.at(global).is_local()) {
        return false;
    }
    u64 const wanted =
        global == side::in ? on.prefer.direct_load_bytes : on.prefer.direct_store_bytes;
    bool const fits = k.tile_bytes() <= on.device.local_memory_size;
    if (global == side::in && k.resampling() != nullptr) {
        return fits; // The taps of a whole butterfly would not fit the registers.
    }
    if (on.device.type == device_type::cpu) {
        // A butterfly on long rows is more streams of addresses than a processor's prefetcher
        // follows. `wanted` is the longest row that does without a copy.
        u64 const row = stride_of(k, k.lane_dimension, global) * element_bytes(k, global);
        return fits && k.lanes > 1 && row > wanted;
    }
    u64 const direct = run_bytes(k, outermost, global);
    // Each partial sector costs a whole request. The first-level cache joins those of loads.
    bool const ragged =
        global == side::out && direct % on.device.sector_bytes != 0 && direct < 4 * wanted;
    return fits && (direct < wanted || ragged) && direct < segment_bytes(k, global);
}

} // namespace

u64 run_bytes(tiled_pass const& k, stage const& s, side global) {
    u64 run = 1;
    for (task_digit const& digit : s.digits) {
        if (digit.extent > 1 && global_stride(k, digit, global) != run) {
            break;
        }
        run *= digit.extent;
    }
    return run * element_bytes(k, global);
}

u64 segment_bytes(tiled_pass const& k, side global) {
    return run_bytes(k, copy_stage(k, global), global);
}

std::vector<task_digit> digits_by_stride(tiled_pass const& k, stage const& s, side global) {
    std::vector<task_digit> digits = s.digits;
    std::stable_sort(digits.begin(), digits.end(), [&](task_digit const& a, task_digit const& b) {
        return global_stride(k, a, global) < global_stride(k, b, global);
    });
    return digits;
}

std::vector<stage> transform_stages(std::vector<factor> const& factors) {
    std::vector<stage> stages;
    for (std::size_t i = 0; i < factors.size(); ++i) {
        if (factors[i].how == method::butterfly) {
            stages.push_back(stage_along(factors, action::butterfly, i, 0));
        } else if (factors[i].is_convolution()) {
            std::size_t const last = factors[i].radices.size() - 1;
            for (std::size_t level = 0; level < last; ++level) {
                stages.push_back(stage_along(factors, action::descend, i, level));
            }
            stages.push_back(stage_along(factors, action::filter, i, last));
            for (std::size_t level = last; level-- > 0;) {
                stages.push_back(stage_along(factors, action::ascend, i, level));
            }
        }
    }
    return stages;
}

std::vector<stage> choose_stages(tiled_pass const& k, target const& on) {
    std::vector<stage> stages = transform_stages(k.factors);
    if (stages.empty() && k.untangling) {
        return {k.untangles(side::in) ? untangling_stage(k, on) : copy_stage(k, side::in),
                k.untangles(side::out) ? untangling_stage(k, on) : copy_stage(k, side::out)};
    }
    if (stages.empty()) {
        return {copy_stage(k, side::in)};
    }
    if (k.time_side() == side::out) {
        // The factors run backwards, but each convolution still descends before it ascends.
        std::stable_sort(stages.begin(), stages.end(),
                         [](stage const& a, stage const& b) { return a.along > b.along; });
    }

    stage& next_to_bins = k.untangles(side::in) ? stages.front() : stages.back();
    if (k.untangling && on.prefer.untangle_in_butterflies && stages.size() > 1 &&
        can_pair(k, next_to_bins, on)) {
        pair_tasks(k, next_to_bins);
    }

    stages.front().digits = digits_by_stride(k, stages.front(), side::in);
    bool const must_read_first = stages.size() == 1 && !k.untangling &&
                                 std::ranges::any_of(k.dimensions, &dimension::indivisible);
    if (k.untangles(side::in)) {
        if (!stages.front().is_paired) {
            stages.insert(stages.begin(), untangling_stage(k, on));
        }
    } else if (must_read_first || needs_copy(k, stages.front(), side::in, on)) {
        stages.insert(stages.begin(), copy_stage(k, side::in));
    }
    if (stages.size() > 1) {
        stages.back().digits = digits_by_stride(k, stages.back(), side::out);
    }
    if (k.untangles(side::out)) {
        if (!stages.back().is_paired) {
            stages.push_back(untangling_stage(k, on));
        }
    } else if (needs_copy(k, stages.back(), side::out, on)) {
        stages.push_back(copy_stage(k, side::out));
    }
    return stages;
}

} // namespace fftrig
