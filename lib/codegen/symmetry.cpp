#include "codegen/symmetry.hpp"

namespace fftrig {

using ir::condition;
using ir::index;
using operation::symmetry;

namespace {

/// In the sequence that the reals stand for.
index place_in_sequence(symmetry::part const& part, index const& position) {
    index const first = static_cast<u64>(part.first);
    return part.step > 0 ? first + position * static_cast<u64>(part.step)
                         : first - position * magnitude(part.step);
}

/// Whether the sequence still runs forwards through memory at that place.
condition is_rising(symmetry const& op, index const& place) {
    switch (op.sequence) {
    case symmetry::order::natural:
        return true;
    case symmetry::order::interleaved:
        return place < ceil_div(op.length, 2);
    case symmetry::order::even_extension:
        return place < op.length;
    default:
        return place < op.length + 1;
    }
}

} // namespace

member locate_member(symmetry const& op, symmetry::part const& part, index const& position) {
    if (part.step == 0) {
        return {};
    }
    u64 const n = op.length;
    index const j = place_in_sequence(part, position);
    condition exists =
        (!(position < part.begin)) & (part.end == ~u64{0} ? true : position < part.end);
    index rising = j;
    index falling;
    if (op.sequence == symmetry::order::interleaved) {
        rising = j * 2;
        falling = (2 * n - 1) - j * 2;
    } else if (op.sequence == symmetry::order::even_extension) {
        falling = (2 * n - 2) - j;
    } else if (op.sequence == symmetry::order::odd_extension) {
        exists = exists & (!equals(j, 0)) & (!equals(j, n + 1));
        rising = j - 1;
        falling = (2 * n + 1) - j;
    }
    if (op.is_reversed) {
        rising = (n - 1) - rising;
        falling = (n - 1) - falling;
    }
    index const number = select(is_rising(op, j), rising, falling);
    return {op.extent < n ? exists & (number < op.extent) : exists, number};
}

ir::real weighed_member(symmetry const& op, symmetry::part const& part, index const& position,
                        ir::real value) {
    if (part.step == 0) {
        return {};
    }
    index const j = place_in_sequence(part, position);
    condition is_odd = false;
    if (op.sequence == symmetry::order::natural) {
        is_odd = op.alternates ? equals(j % 2, 1) : false;
    } else if (op.alternates || op.sequence == symmetry::order::odd_extension) {
        is_odd = !is_rising(op, j);
    }
    for (auto const& [place, weight] :
         {std::pair(u64{0}, op.first_weight), std::pair(op.length - 1, op.last_weight)}) {
        value = weight == 1 ? value : select(equals(j, place), value * weight, value);
    }
    value = select(is_odd, -value, value);
    return part.is_negated ? -value : value;
}

} // namespace fftrig
