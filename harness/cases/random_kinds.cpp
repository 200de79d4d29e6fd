#include "harness/cases/random_kinds.hpp"

#include "core/storage.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fftrig::verify {
namespace {

void draw_axes(random_stream& random, problem& p, u64 max_points) {
    bool const has_series = !p.has_filter() && random.one_in(2);
    double room = std::log(static_cast<double>(max_points));
    for (u64 left = random.pick({1, 1, 1, 2, 2, 3, 4, 5, 8}); left > 0; --left) {
        double const size = random.fraction() * room * (left > 2 ? 0.4 : 1);
        axis a{axis_role::transform, static_cast<u64>(std::lround(std::exp(size)))};
        a.length = room > 2 && random.one_in(3) ? round_up(a.length, 4) : a.length;
        room = std::max(0.0, room - std::log(a.length));
        if (!p.axes.empty() && random.one_in(4)) {
            a.role = axis_role::batch;
        } else if (has_series && !random.one_in(4)) {
            a.kind = static_cast<transform_kind>(1 + random.below(8));
            a.length += a.period() == 0 ? 1 : 0;
        }
        p.axes.push_back(a);
    }
    random.shuffle(p.axes);
}

void draw_types(random_stream& random, problem& p) {
    bool const is_real = !random.one_in(3);
    bool const stays = p.has_filter() || !p.has_fourier_axes();
    p.sign = stays || random.one_in(2) ? -1 : 1;
    p.in.element = {scalar_of(p.compute), is_real && (stays || p.sign < 0)};
    p.out.element = {scalar_of(p.compute), is_real && (stays || p.sign > 0)};
    while (is_real && p.has_fourier_axes()) {
        if (axis& a = p.axes[random.below(p.axes.size())]; a.is_fourier()) {
            a.role = axis_role::halved;
            break;
        }
    }
    for (endpoint* const end : {&p.in, &p.out}) {
        auto const part =
            static_cast<scalar>(2 + random.below(end == &p.in && random.one_in(2) ? 6 : 2));
        if (random.one_in(3) && (is_integer(part) || p.compute == precision::f32)) {
            end->element.part = part;
        }
        end->element.is_split = !end->element.is_real && random.one_in(5);
    }
    if (random.one_in(3) && !is_integer(p.in.element.part)) {
        p.out.element.part = p.in.element.part; // So that it may run in place.
    }
}

void draw_cuts(random_stream& random, problem& p) {
    for (axis& a : p.axes) {
        for (side const s : {side::in, side::out}) {
            u64 const whole = whole_extent(p, a, s);
            (s == side::in ? a.in_extent : a.out_extent) =
                a.is_batch() || random.one_in(2) ? 0 : 1 + random.below(whole);
        }
    }
    drop_needless_cuts(p);
}

/// Packed, or else permuted and with gaps; and perhaps backwards along some axes.
void draw_strides(random_stream& random, problem& p, bool in_place) {
    set_packed_strides(p, in_place);
    for (side const s : {side::in, side::out}) {
        if (in_place || random.one_in(2)) {
            continue;
        }
        std::vector<std::size_t> order(p.axes.size());
        std::iota(order.begin(), order.end(), 0);
        random.shuffle(order);
        for (u64 next = random.pick({1, 1, 2}); std::size_t const i : order) {
            (s == side::in ? p.axes[i].in_stride : p.axes[i].out_stride) = to_stride(next);
            next = next * storage_of(p, s).axes[i].extent + random.pick({0, 0, 0, 1});
        }
    }
    for (bool const reverses = random.one_in(3); axis & a : p.axes) {
        int const sign = reverses && random.one_in(2) ? -1 : 1;
        a.in_stride *= sign;
        a.out_stride *= !in_place && reverses && random.one_in(2) ? -sign : sign;
    }
}

} // namespace

problem draw_any_kind(random_stream& random, u64 max_points) {
    problem p{.compute = !random.one_in(3) ? precision::f32 : precision::f64,
              .filtering = static_cast<filtering>(random.pick({0, 0, 0, 0, 1, 2}))};
    u64 const m = random.pick({1, 1, 1, 2, 3, 8});
    draw_axes(random, p, std::max<u64>(max_points / m / 2, 1));
    p.axes.insert(p.axes.begin(), {axis_role::batch, m});
    p.axes.push_back({axis_role::batch, 1});
    draw_types(random, p);
    if (random.one_in(3)) {
        draw_cuts(random, p);
    }
    // Enough transforms that the error of a tiny or a cut one is a mean, not one rounding.
    u64 const bins = storage_of(p, side::out).size();
    p.axes.back().length =
        random.pick({1, 2, 3, 5}) + std::min<u64>(64 / bins, 8 * max_points / p.middle_points());
    for (axis& a : p.axes) {
        a.is_channel = p.has_filter() && a.is_batch() && random.one_in(2);
    }
    p.weighs_ends = p.has_cosines_or_sines() && random.one_in(2);
    p.factor = usual_factor(p);
    bool const in_place = random.one_in(2);
    draw_strides(random, p, in_place);
    p.placement =
        in_place && strides_allow_in_place(p) ? placement::in_place : placement::out_of_place;
    return p;
}

} // namespace fftrig::verify
