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

ir::real resampler::sample(index const& number,
                           std::function<ir::real(index const&)> const& load) const {
    index const scaled = minimum(number, shape_.to - 1).as_one_value() * shape_.from;
    index const before = scaled / shape_.to;
    ir::real const v = centred(b_, scaled % shape_.to, shape_.offsets());
    ir::real const square = v * v;
    u64 const taps = shape_.taps();
    auto const old = [&](u64 tap) { return load(wrapped(before, tap, taps / 2 - 1, shape_.from)); };

    ir::real sum;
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
    ir::real const v = b_.to_real(bin) * shape_.bin_step();
    return value * value_of(factor_, v * v);
}

} // namespace fftrig
