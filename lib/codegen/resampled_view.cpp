// The accesses of a view whose period in memory is not that of the transform.

#include "codegen/global_view.hpp"

namespace fftrig {

using ir::complex;
using ir::condition;
using ir::index;

namespace {

ir::condition is_in_upper_half(window const& shape, index const& position) {
    return shape.made_for == window::use::real_bins ? !(position * 2 < shape.to) : false;
}

/// Memory holds half of a Hermitian period. There, the conjugates of the upper new samples lie
/// midway between the lower ones.
index number_of_sample(window const& shape, index const& position) {
    if (shape.made_for != window::use::real_bins) {
        return position;
    }
    index const twice = minimum(position, shape.to - 1) * 2;
    return select(is_in_upper_half(shape, position), (2 * shape.to - 1) - twice, twice)
        .assume_below(shape.to);
}

} // namespace

complex global_view::old_sample(point const& p, index const& number, condition const& when) {
    operation::resample const& op = *view_.find<operation::resample>();
    if (op.shape.made_for != window::use::real_bins || is_far_from_ends_) {
        return load(moved(k_, p, op.position, number), when);
    }
    u64 const length = op.shape.from;
    condition const is_stored = number < length / 2 + 1;
    index const bin = select(is_stored, number, length - number).assume_below(length / 2 + 1);
    complex const value = load(moved(k_, p, op.position, bin), when);
    // As in NumPy, only the real parts of bins 0 and n / 2 count.
    return {value.re, select(is_own_negative(bin, length), ir::real(),
                             select(is_stored, value.im, -value.im))};
}

complex global_view::new_sample(point const& p, condition const& when) {
    operation::resample const& op = *view_.find<operation::resample>();
    complex const value =
        resampler_.value().sample(sample_at(p), !is_far_from_ends_,
                                  [&](index const& old) { return old_sample(p, old, when); });
    return select(is_in_upper_half(op.shape, evaluate(op.position, p)), conj(value), value);
}

index global_view::sample_at(point const& p) const {
    operation::resample const& op = *view_.find<operation::resample>();
    return number_of_sample(op.shape, evaluate(op.position, p));
}

condition global_view::is_far_from_ends(point const& p) const {
    return resampler_.value().is_far_from_ends(sample_at(p));
}

global_view global_view::far_from_ends() const {
    global_view inner = *this;
    inner.is_far_from_ends_ = true;
    return inner;
}

void global_view::prefetch_taps(point const& p) {
    point const old = moved(k_, p, view_.find<operation::resample>()->position,
                            resampler_.value().locate(sample_at(p)).before);
    b_.prefetch(port_.space, element_, port_.origin + offset(old));
}

void global_view::store_shortened(point const& p, complex const& value, condition const& when) {
    form const& along = view_.find<operation::shorten>()->position;
    if (auto const kept = corrector_.value().in_shorter_period(value, evaluate(along, p))) {
        store({moved(k_, p, along, kept->bin)}, {kept->value}, {when & kept->exists});
    }
}

} // namespace fftrig
