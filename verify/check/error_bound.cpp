#include "verify/check/error_bound.hpp"

#include <algorithm>
#include <cmath>

namespace fftrig::verify {

double storage_roundoff(problem const& p) {
    scalar const type = p.out.element.part;
    return type == scalar::f16 ? 0x1p-11 : type == scalar::bf16 ? 0x1p-8 : 0;
}

bool is_smooth(u64 length) {
    return length == 1 || prime_factors(length).back() <= 13;
}

double arithmetic_bound(problem const& p) {
    bool const all_smooth = std::ranges::all_of(
        p.axes, [](axis const& a) { return a.is_batch() || is_smooth(a.period()); });
    double const c = (all_smooth ? 2 : 4) * (p.has_filter() ? 2 : 1);
    double const u = p.compute == precision::f32 ? 0x1p-24 : 0x1p-53;
    return c * u * std::sqrt(std::max(1.0, std::log2(p.period())));
}

double error_bound(any_transform const& transform) {
    return arithmetic_bound(transform.get()) + storage_roundoff(transform.get());
}

} // namespace fftrig::verify
