#include "codegen/resampling.hpp"

#include "codegen/butterfly.hpp"

namespace fftrig {

using ir::complex;
using ir::index;

namespace {

ir::real centred(ir::builder& b, index const& number, centring const& how) {
    return b.to_real(number) * how.step + -how.centre * how.step;
}

/// It has at least two coefficients.
ir::real value_of(polynomial const& p, ir::real const& x) {
    ir::real sum = x * p.back() + p[p.size() - 2];
    for (std::size_t i = p.size() - 2; i-- > 0;) {
        sum = sum * x + p[i];
    }
    return sum;
}

/// The even part, and the odd one.
std::pair<ir::real, ir::real> value_of(even_and_odd const& f, ir::real const& v) {
    return {value_of(f.even, v * v), value_of(f.odd, v * v) * v};
}

/// `first` + `offset` - `back`, modulo the period.
index wrapped(index const& first, u64 offset, u64 back, u64 period) {
    if (first.min() + offset >= back && first.max() + offset < period + back) {
        return first + offset - back;
    }
    index const sum = first + (offset + period - back % period) % period;
    return select(sum < period, sum, sum - period).assume_below(period);
}

} // namespace

resampler::resampler(ir::builder& b, window const& shape, int sign)
    : b_(b), shape_(shape), sign_(sign) {
    for (u64 tap = 0; tap < shape.taps() / 2; ++tap) {
        weights_.push_back(shape.weight(tap));
    }
    if (shape.made_for == window::use::real_samples) {
        turn_ = shape.turn();
    }
}

/// The samples of one thread are constant distances apart, so they share one long division.
resampler::place resampler::locate(index const& number) const {
    u64 const grid = shape_.grid();
    index const inside = minimum(number, shape_.to - 1);
    index const scaled = (inside - inside.min()).as_one_value() * shape_.from;
    u64 const ahead = inside.min() * shape_.from + shape_.start();
    index const sum = scaled % grid + ahead % grid;
    ir::condition const stays = sum < grid;
    return {(scaled / grid + select(stays, index(0), index(1)) + ahead / grid)
                .assume_below(shape_.from),
            select(stays, sum, sum - grid)};
}

ir::condition resampler::is_far_from_ends(index const& number) const {
    u64 const margin = ceil_div((shape_.taps() / 2 + 2) * shape_.grid(), shape_.from);
    return shape_.to > 2 * margin ? (!(number < margin)) & (number < shape_.to - margin) : false;
}

complex resampler::sample(index const& number, bool may_wrap,
                          std::function<complex(index const&)> const& load) const {
    place const at = locate(number);
    u64 const taps = shape_.taps();
    u64 const back = taps / 2 - 1;
    index const first = (at.before - back).assume_below(shape_.from).as_one_value();
    ir::complex_vector old;
    for (u64 tap = 0; tap < taps; ++tap) {
        complex const x = load(may_wrap ? wrapped(at.before, tap, back, shape_.from) : first + tap);
        old.push_back(turn_ ? rotated(x, tap % 4, 4, sign_) : x);
    }

    ir::real const v = centred(b_, at.remainder, shape_.offsets());
    complex sum;
    for (u64 tap = 0; tap < taps / 2; ++tap) { // The small ones first.
        auto const [even, odd] = value_of(weights_[tap], v);
        sum = sum + old[tap] * (even + odd) + old[taps - 1 - tap] * (even - odd);
    }
    if (!turn_) {
        return sum;
    }
    auto const [even, odd] = value_of(*turn_, v);
    return sum * complex{even + odd, sign_ > 0 ? even - odd : odd - even};
}

complex bin_corrector::corrected(complex value, index const& bin) const {
    // The first and the last bin are their own conjugates, which in the longer spectrum they are
    // not.
    u64 const length = shape_.length();
    if (shape_.made_for == window::use::real_samples) {
        value.im = select(equals(bin, 0), ir::real(), value.im);
    }
    if (length % 2 == 0) {
        complex const real_part{value.re * (shape_.to == length ? 0.5 : 1)};
        value = select(equals(bin, length / 2), real_part, value);
    }
    return value * value_of(factor_, centred(b_, bin, shape_.bins())).first;
}

std::optional<bin_corrector::kept_bin> bin_corrector::in_shorter_period(complex const& value,
                                                                        index const& bin) const {
    u64 const dropped = shape_.fine_length() - shape_.length();
    u64 const first_dropped = shape_.length() / 2 + 1;
    ir::condition const exists = (bin < first_dropped) | !(bin < first_dropped + dropped);
    if (exists.never()) {
        return std::nullopt;
    }
    // A border in the middle of the gap is more often known ahead.
    ir::condition const is_positive = bin < first_dropped + dropped / 2;
    index const distance = select(is_positive, bin, shape_.fine_length() - bin);
    auto const [even, odd] = value_of(factor_, centred(b_, distance, shape_.bins()));
    ir::real const im = sign_ > 0 ? value.im : -value.im;
    return kept_bin{shape_.made_for == window::use::real_bins
                        ? complex{value.re * even + select(is_positive, -im, im) * odd}
                        : value * even,
                    select(is_positive, bin, bin - dropped).assume_below(shape_.length()), exists};
}

} // namespace fftrig
