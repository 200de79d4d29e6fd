// In place, a slab that no work group can hold is transformed into scratch and copied back.

#include "algorithms/algorithm.hpp"

namespace fftrig {

solution buffered(subproblem const& p, target const& on) {
    if (p.aliasing != aliasing::slabs) {
        return {};
    }
    subproblem there = p;
    there.aliasing = aliasing::none;
    subproblem back = there;
    back.dimensions = spectrum_of(p.dimensions);
    scratch_area const rest = pack(back.dimensions, p.fp, p.scratch_begin);
    there.out = back.in = rest.view;

    solution both = on_chip(there, on);
    // The copy is not counted: a longer way would exceed the limit on scratch, and then take two.
    both += {0, on_chip(back, on).passes};
    both.scratch_end = rest.end;
    return both;
}

} // namespace fftrig
