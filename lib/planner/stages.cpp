#include "planner/stages.hpp"

#include "planner/factoring.hpp"
#include "planner/tiling.hpp"

#include <algorithm>

namespace fftrig {

namespace {

using digit_kind = job_digit::kind;

stage stage_along(std::vector<mode> const& modes, action what, std::size_t own, std::size_t level) {
    stage s{.what = what, .mode = own, .level = level, .radix = modes[own].radices[level]};
    for (std::size_t i = 0; i < modes.size(); ++i) {
        mode const& m = modes[i];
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

stage copy_stage(kernel const& k, side global) {
    bool const frequency = global == k.frequency_side();
    bool const halved = frequency && k.problem.type != transform_type::c2c;
    stage s{.what = frequency ? action::copy_frequency : action::copy_time};
    for (std::size_t i = 0; i < k.modes.size(); ++i) {
        mode const& m = k.modes[i];
        if (!halved || m.dimension != k.modes.front().dimension) {
            s.digits.push_back({digit_kind::coordinate, i, 0, m.length});
        } else if (i == 0) {
            s.digits.push_back({digit_kind::bin, 0, 0, extent_of(k.problem, m.dimension, global)});
        }
    }
    s.digits = digits_by_stride(k, s, global);
    return s;
}

u64 global_stride(kernel const& k, job_digit const& digit, side global) {
    mode const& m = k.modes[digit.mode];
    u64 const stride = stride_of(k.problem, m.dimension, global);
    if (digit.what == digit_kind::bin) {
        return stride;
    }
    u64 const weight = global == k.time_side() ? m.time_weight : m.frequency_weight;
    return stride * weight *
           (digit.what == digit_kind::level ? product_after(m.radices, digit.level) : 1);
}

/// How many contiguous bytes neighbouring jobs cover.
u64 run_bytes(kernel const& k, stage const& s, side global) {
    u64 run = 1;
    for (job_digit const& digit : s.digits) {
        if (digit.extent > 1 && global_stride(k, digit, global) != run) {
            break;
        }
        run *= digit.extent;
    }
    return run * element_bytes(k.problem, global);
}

bool needs_copy(kernel const& k, stage const& outermost, side global, target const& on) {
    if (k.modes[outermost.mode].how == method::rader) {
        return true; // Its permutation would scatter the accesses.
    }
    u64 const wanted =
        global == side::in ? on.prefer.direct_load_bytes : on.prefer.direct_store_bytes;
    bool const fits = tile_slots(k.modes) * k.slot_bytes() <= on.device.local_memory_size;
    if (on.device.type == device_type::cpu) {
        // A butterfly on long rows is more streams of addresses than a processor's prefetcher
        // follows. `wanted` is the longest row that does without a copy.
        u64 const row =
            stride_of(k.problem, k.lane_dimension, global) * element_bytes(k.problem, global);
        return fits && k.lanes > 1 && row > wanted;
    }
    u64 const direct = run_bytes(k, outermost, global);
    // Each partial sector costs a whole request. The first-level cache joins those of loads.
    bool const ragged = global == side::out && direct % sector_bytes != 0 && direct < 4 * wanted;
    return fits && (direct < wanted || ragged) &&
           direct < run_bytes(k, copy_stage(k, global), global);
}

} // namespace

std::vector<job_digit> digits_by_stride(kernel const& k, stage const& s, side global) {
    std::vector<job_digit> digits = s.digits;
    std::stable_sort(digits.begin(), digits.end(), [&](job_digit const& a, job_digit const& b) {
        return global_stride(k, a, global) < global_stride(k, b, global);
    });
    return digits;
}

std::vector<stage> transform_stages(std::vector<mode> const& modes) {
    std::vector<stage> stages;
    for (std::size_t i = 0; i < modes.size(); ++i) {
        if (modes[i].how == method::butterfly) {
            stages.push_back(stage_along(modes, action::butterfly, i, 0));
        } else if (modes[i].is_convolution()) {
            std::size_t const last = modes[i].radices.size() - 1;
            for (std::size_t level = 0; level < last; ++level) {
                stages.push_back(stage_along(modes, action::descend, i, level));
            }
            stages.push_back(stage_along(modes, action::turn, i, last));
            for (std::size_t level = last; level-- > 0;) {
                stages.push_back(stage_along(modes, action::ascend, i, level));
            }
        }
    }
    return stages;
}

std::vector<stage> choose_stages(kernel const& k, target const& on) {
    std::vector<stage> stages = transform_stages(k.modes);
    if (stages.empty()) {
        return {copy_stage(k, side::in)};
    }
    if (k.time_side() == side::out) {
        // The modes run backwards, but each convolution still descends before it ascends.
        std::stable_sort(stages.begin(), stages.end(),
                         [](stage const& a, stage const& b) { return a.mode > b.mode; });
    }

    stages.front().digits = digits_by_stride(k, stages.front(), side::in);
    bool const must_read_first =
        stages.size() == 1 && std::any_of(k.problem.dimensions.begin(), k.problem.dimensions.end(),
                                          [](dimension const& d) { return d.indivisible; });
    if (must_read_first || needs_copy(k, stages.front(), side::in, on)) {
        stages.insert(stages.begin(), copy_stage(k, side::in));
    }
    if (stages.size() > 1) {
        stages.back().digits = digits_by_stride(k, stages.back(), side::out);
    }
    if (needs_copy(k, stages.back(), side::out, on)) {
        stages.push_back(copy_stage(k, side::out));
    }
    return stages;
}

} // namespace fftrig
