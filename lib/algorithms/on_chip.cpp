// One pass: a work group holds whole transforms in its local memory.

#include "algorithms/algorithm.hpp"

#include <functional>

namespace fftrig {

solution on_chip(subproblem const& p, target const& on) {
    double const cost =
        pass_cost(p.dimensions, neighbours_of(p), on, p.untangling ? p.untangling->columns : 0);
    if (cost == impossible) {
        return {};
    }
    pass whole = p; // NOLINT(cppcoreguidelines-slicing): the rest is for algorithms only.
    if (p.aliasing == aliasing::slabs) {
        dimension& m = whole.dimensions.front();
        m.indivisible = true;
        if (m.extent * slots_of(p, on) > on.device.local_memory_size / complex_bytes(p.fp)) {
            return {};
        }
    }
    std::stable_partition(whole.dimensions.begin(), whole.dimensions.end(),
                          std::mem_fn(&dimension::is_transformed));
    if (dimension const& first = whole.dimensions.front(); first.role == role::halved) {
        whole.out = mirrored(whole.out, first.label, first.extent, 0);
    }
    return {cost, {whole}};
}

} // namespace fftrig
