// The accesses of a view whose period in memory is not that of the transform.

#include "codegen/global_view.hpp"

namespace fftrig {

using ir::complex;
using ir::condition;
using ir::index;

complex global_view::old_sample(point const& p, index const& number, condition const& when) {
    operation::resample const& op = *view_.find<operation::resample>();
    if (!op.is_hermitian) {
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
    auto const sample = [&](index const& number) {
        return resampler_.value().sample(
            number, [&](index const& old) { return old_sample(p, old, when); });
    };
    index const position = evaluate(op.position, in_memory(p));
    if (op.in_pairs) {
        return {sample(position * 2).re, sample(position * 2 + 1).re};
    }
    return sample(op.is_hermitian ? minimum(position, op.shape.to / 2) : position);
}

void global_view::prefetch_taps(point const& p) {
    form const& along = view_.find<operation::resample>()->position;
    point const old = moved(k_, p, along, resampler_.value().locate(evaluate(along, p)).before);
    b_.prefetch(port_.space, element_, port_.origin + offset(old));
}

void global_view::store_shortened(point const& p, complex const& value, condition const& when) {
    operation::shorten const& op = *view_.find<operation::shorten>();
    auto const keep = [&](complex const& part, index const& bin) {
        if (auto const kept = corrector_.value().in_shorter_period(part, bin)) {
            store({moved(k_, p, op.position, kept->bin)}, {kept->value}, {when & kept->exists});
        }
    };
    index const position = evaluate(op.position, p);
    if (op.in_pairs) {
        keep({value.re}, position * 2);
        keep({value.im}, position * 2 + 1);
    } else {
        keep(value, position);
    }
}

} // namespace fftrig
