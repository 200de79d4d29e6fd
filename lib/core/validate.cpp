#include "core/overlap.hpp"
#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"

#include <algorithm>

namespace fftrig {

namespace {

/// Far beyond any device, and low enough that padded sizes and their sums fit 64 bits.
constexpr double max_bytes = 0x1p56;
/// Keeps factorising a length quick.
constexpr u64 max_length = u64{1} << 40;

[[noreturn]] void refuse(problem const& p, std::string const& cause) {
    throw bad_configuration(concat(descriptor_of(p), ": ", cause));
}

void check_size(problem const& p, storage const& stored, char const* name) {
    double elements = 1;
    double span = 1;
    for (stored_axis const& a : stored.axes) {
        auto const extent = static_cast<double>(std::max<u64>(a.extent, 1));
        elements *= extent;
        span += (extent - 1) * static_cast<double>(static_cast<u64>(a.stride));
    }
    if (std::max(elements, span) * static_cast<double>(stored.element.bytes()) > max_bytes) {
        refuse(p, concat("the size of the ", name, " overflows: it spans more than 2^56 bytes"));
    }
}

void check_strides(problem const& p, storage const& out) {
    switch (find_overlap(out)) {
    case overlap::found:
        refuse(p, "the output strides make elements overlap");
    case overlap::undecided:
        refuse(p, "the output strides are too entangled to rule out that elements overlap");
    case overlap::none:
        break;
    }
    if (p.placement == placement::in_place && !strides_allow_in_place(p)) {
        refuse(p, p.is_real()
                      ? "in place needs the padded real layout: equal strides along M and N1, "
                        "and real strides twice the complex ones beyond"
                      : "in place needs equal input and output strides");
    }
}

} // namespace

void validate(problem const& p) {
    auto const require_lengths = [&](auto holds, char const* otherwise) {
        for (std::size_t i = 0; i < p.axes.size(); ++i) {
            if (p.axes[i].kind != axis_kind::batch && !holds(p.axes[i].length)) {
                refuse(p, concat("N", i, otherwise));
            }
        }
    };
    require_lengths([](u64 n) { return n > 0; }, " is 0, but a length must be at least 1");
    storage const out = storage_of(p, side::out);
    check_size(p, storage_of(p, side::in), "input");
    check_size(p, out, "output");
    require_lengths([](u64 n) { return n <= max_length; },
                    " exceeds 2^40, which is more than any device holds");
    if (!p.is_empty()) {
        check_strides(p, out);
    }
}

} // namespace fftrig
