#include "codegen/local_tile.hpp"

namespace fftrig {

using ir::complex;
using ir::condition;
using ir::index;

index local_tile::offset_along(factor const& m, index const& coordinate) {
    if (m.how == method::rader) {
        u64 const integers_per_element = complex_bytes(k_.fp) / 4;
        return b_.lookup_integer(coordinate + m.slot_table * integers_per_element, m.zero_slot);
    }
    index sum;
    index rest = coordinate;
    for (std::size_t level = m.radices.size() - 1; level > 0; --level) {
        sum += rest % m.radices[level] * m.strides[level];
        rest = rest / m.radices[level];
    }
    return sum + rest * m.strides[0];
}

index local_tile::offset(std::vector<index> const& coordinates, std::size_t except) {
    index sum;
    for (std::size_t i = 0; i < k_.factors.size(); ++i) {
        if (i != except) {
            sum += offset_along(k_.factors[i], coordinates[i]);
        }
    }
    return sum;
}

index local_tile::element(stage const& s, task const& j, u64 i) {
    factor const& own = k_.factors[s.along];
    index sum = offset(j.coordinates, s.along) + i * own.strides[s.level];
    for (std::size_t level = 0; level < j.levels.size(); ++level) {
        sum += j.levels[level] * own.strides[level];
    }
    return sum;
}

complex local_tile::load(index const& at, condition const& when) {
    return b_.load(ir::local_memory, ir::type::complex, at, when);
}

void local_tile::store(index const& at, complex const& value, condition const& when) {
    b_.store(ir::local_memory, ir::type::complex, at, value, when);
}

bool local_tile::counts_bins(stage const& s) const {
    return s.what == action::copy_frequency && k_.halves();
}

bool local_tile::holds_paired_reals(stage const& s) const {
    return s.what == action::copy_time && k_.factors.front().hermitian;
}

/// Whether the tile has a slot for this bin; otherwise it has one for the conjugate.
condition local_tile::is_kept(index const& bin) const {
    factor const& first = k_.factors.front();
    return first.hermitian ? bin % first.length < first.slots(0) : true;
}

index local_tile::real_offset(task const& j) {
    index const& n = j.coordinates.front();
    return (offset(j.coordinates, 0) + n / 2 * k_.factors.front().strides[0]) * 2 + n % 2;
}

index local_tile::bin_offset(task const& j, condition const& mirrored) {
    std::size_t const halved = k_.factors.front().dimension;
    std::vector<index> frequencies(k_.dimensions.size());
    for (std::size_t i = 0; i < k_.factors.size(); ++i) {
        frequencies[k_.factors[i].dimension] += j.coordinates[i] * k_.factors[i].frequency_weight;
    }
    frequencies[halved] = j.bin;
    for (std::size_t d = 0; d < frequencies.size() && !mirrored.never(); ++d) {
        if (auto const& dim = k_.dimensions[d]; dim.is_transformed()) {
            // Bin 0 is always kept, so it is never mirrored.
            index const opposite = d == halved ? (dim.extent - j.bin).assume_below(dim.extent)
                                               : negated(frequencies[d], dim.extent);
            frequencies[d] = select(mirrored, opposite, frequencies[d]);
        }
    }
    std::vector<index> coordinates = j.coordinates;
    for (std::size_t i = 0; i < k_.factors.size(); ++i) {
        if (factor const& m = k_.factors[i]; m.how != method::batch) {
            index& rest = frequencies[m.dimension];
            coordinates[i] = rest % m.length;
            rest = rest / m.length;
        }
    }
    return offset(coordinates);
}

complex local_tile::fetch_copy(stage const& s, task const& j) {
    if (holds_paired_reals(s)) {
        return b_.load(ir::local_memory, ir::type::real, real_offset(j));
    }
    return load(counts_bins(s) ? bin_offset(j, !is_kept(j.bin)) : offset(j.coordinates));
}

complex local_tile::prepare_copy(stage const& s, task const& j, complex const& fetched) {
    return counts_bins(s) ? select(is_kept(j.bin), fetched, conj(fetched)) : fetched;
}

void local_tile::store_copy(stage const& s, task const& j, complex const& value) {
    if (holds_paired_reals(s)) {
        b_.store(ir::local_memory, ir::type::real, real_offset(j), value);
        return;
    }
    if (!counts_bins(s)) {
        store(offset(j.coordinates), value);
        return;
    }
    condition const kept = is_kept(j.bin);
    store(bin_offset(j, !kept), select(kept, value, conj(value)));

    // Where the tile has slots for both a bin and its conjugate, the input fills both.
    factor const& first = k_.factors.front();
    u64 const length = k_.dimensions[first.dimension].extent;
    if (!first.hermitian || first.length < length) {
        condition const has_other = (!equals(j.bin, 0)) & (j.bin < (length + 1) / 2);
        b_.branch(has_other & kept & is_kept(length - j.bin),
                  [&] { store(bin_offset(j, true), conj(value)); });
    }
}

} // namespace fftrig
