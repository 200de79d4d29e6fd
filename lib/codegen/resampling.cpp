#include "codegen/resampling.hpp"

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

/// `first` + `offset` - `back`, modulo the period.
index wrapped(index const& first, u64 offset, u64 back, u64 period) {
    if (first.min() + offset >= back && first.max() + offset < period + back) {
        return first + offset - back;
    }
    u64 const ahead = (offset + period - back % period) % period;
    if (ahead == 0) {
        return first;
    }
    index const sum = first + ahead;
    return select(sum < period, sum, sum - period).assume_below(period);
}

} // namespace

resampler::resampler(ir::builder& b, window const& shape) : b_(b), shape_(shape) {
    for (u64 tap = 0; tap < shape.taps() / 2; ++tap) {
        weights_.push_back(shape.weight(tap));
    }
}

/// The samples of one thread are constant distances apart, so they share one long division.
resampler::place resampler::locate(index const& number) const {
    index const inside = minimum(number, shape_.to - 1);
    index const scaled = (inside - inside.min()).as_one_value() * shape_.from;
    u64 const ahead = inside.min() * shape_.from;
    index const sum = scaled % shape_.to + ahead % shape_.to;
    ir::condition const stays = sum < shape_.to;
    return {(scaled / shape_.to + select(stays, index(0), index(1)) + ahead / shape_.to)
                .assume_below(shape_.from),
            select(stays, sum, sum - shape_.to)};
}

complex resampler::sample(index const& number,
                          std::function<complex(index const&)> const& load) const {
    place const at = locate(number);
    ir::real const v = centred(b_, at.remainder, shape_.offsets());
    ir::real const square = v * v;
    u64 const taps = shape_.taps();
    auto const old = [&](u64 tap) {
        return load(wrapped(at.before, tap, taps / 2 - 1, shape_.from));
    };

    complex sum;
    for (u64 tap = 0; tap < taps / 2; ++tap) { // The small ones first.
        ir::real const even = value_of(weights_[tap].even, square);
        ir::real const odd = value_of(weights_[tap].odd, square) * v;
        sum = sum + old(tap) * (even + odd);
        sum = sum + old(taps - 1 - tap) * (even - odd);
    }
    return sum;
}

complex bin_corrector::corrected(complex value, index const& bin) const {
    u64 const length = shape_.length();
    if (length % 2 == 0) {
        // The last bin is its own conjugate, which in the longer spectrum it is not.
        complex const real_part{value.re * (shape_.to == length ? 0.5 : 1)};
        value = select(equals(bin, length / 2), real_part, value);
    }
    return value * factor_at(bin);
}

std::optional<bin_corrector::kept_bin> bin_corrector::in_shorter_period(complex const& value,
                                                                        index const& bin) const {
    u64 const dropped = shape_.fine_length() - shape_.length();
    u64 const first_dropped = shape_.length() / 2 + 1;
    ir::condition const is_positive = bin < shape_.fine_length() / 2;
    ir::condition const exists = (bin < first_dropped) | !(bin < first_dropped + dropped);
    if (exists.never()) {
        return std::nullopt;
    }
    return kept_bin{value * factor_at(select(is_positive, bin, shape_.fine_length() - bin)),
                    select(is_positive, bin, bin - dropped).assume_below(shape_.length()), exists};
}

ir::real bin_corrector::factor_at(index const& bin) const {
    ir::real const v = b_.to_real(bin) * shape_.bin_step();
    return value_of(factor_, v * v);
}

} // namespace fftrig
