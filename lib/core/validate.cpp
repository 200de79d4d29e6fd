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
        span += (extent - 1) * static_cast<double>(magnitude(a.stride));
    }
    if (std::max(elements, span) * static_cast<double>(stored.element.bytes()) > max_bytes) {
        refuse(p, concat("the size of the ", name, " overflows: it spans more than 2^56 bytes"));
    }
}

/// Cut sides may be far smaller than the transform between them.
void check_whole_size(problem const& p) {
    storage whole{{}, {scalar_of(p.compute), true}};
    for (axis const& a : p.axes) {
        whole.axes.push_back({a.length, 0});
    }
    check_size(p, whole, "transform");
}

void check_storage_type(problem const& p, side s) {
    auto const& [element, callback] = p.at(s);
    std::string const name = s == side::in ? "the input" : "the output";
    if (is_integer(element.part) && s == side::out) {
        refuse(p, "only the input may hold integers");
    }
    if (is_narrow(element.part) && !is_integer(element.part) && p.compute != precision::f32) {
        refuse(p, "half and bfloat16 are computed in single precision, not in double");
    }
    if (element.is_split && element.is_real) {
        refuse(p, name + " is real, so it has no imaginary parts to split off");
    }
    if (!element.is_native() && !callback.empty()) {
        refuse(p, name + " has a callback, which decides how it is stored; convert it there");
    }
}

void check_axis(problem const& p, axis const& a, std::string const& name) {
    if (a.is_batch() && (a.kind != transform_kind::fourier || a.in_extent + a.out_extent != 0)) {
        refuse(p, name + " is a batch, which has no kind and cannot be padded or cut");
    }
    if (a.is_channel && !(a.is_batch() && p.has_filter())) {
        refuse(p, name + " cannot count channels: only the batches of a convolution do");
    }
    if (a.kind == transform_kind::dct1 && a.length == 1) {
        refuse(p, name + " is 1, but a DCT of type I needs at least 2 points");
    }
    if (a.role == axis_role::halved && !(a.is_fourier() && p.is_real())) {
        refuse(p, name + " cannot be halved: only a Fourier axis of real data is");
    }
    for (side const s : {side::in, side::out}) {
        if (a.cut_extent(s) > whole_extent(p, a, s)) {
            refuse(p, concat("along ", name, " the ", s == side::in ? "input" : "output", " has ",
                             a.cut_extent(s), " elements, but the transform only ",
                             whole_extent(p, a, s)));
        }
    }
}

void check_kinds(problem const& p) {
    if (p.lengths().empty()) {
        refuse(p, "no axis is transformed");
    }
    if (std::ranges::count(p.axes, axis_role::halved, &axis::role) > 1) {
        refuse(p, "only one axis can be halved");
    }
    if (p.has_filter() && (p.has_cosines_or_sines() || p.weighs_ends)) {
        refuse(p, "a convolution takes neither cosine and sine transforms nor `ortho`");
    }
    if (p.sign > 0 && p.has_filter()) {
        refuse(p, "a convolution runs forward and back, so its direction is forward");
    }
    if (p.sign > 0 && !p.has_fourier_axes()) {
        refuse(p, "a cosine or sine transform has no direction but forward; types II and III "
                  "invert each other, and types I and IV themselves");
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
        refuse(p, obstacle_in_place(p));
    }
}

} // namespace

void validate(problem const& p) {
    auto const require_lengths = [&](auto holds, char const* otherwise) {
        for (std::size_t i = 0; i < p.axes.size(); ++i) {
            if (!p.axes[i].is_batch() && !holds(p.axes[i].length)) {
                refuse(p, concat("N", i, otherwise));
            }
        }
    };
    require_lengths([](u64 n) { return n > 0; }, " is 0, but a length must be at least 1");
    for (std::size_t i = 0; i < p.axes.size(); ++i) {
        check_axis(p, p.axes[i], i == 0 ? "M" : i + 1 == p.axes.size() ? "K" : concat('N', i));
    }
    check_kinds(p);
    check_storage_type(p, side::in);
    check_storage_type(p, side::out);
    storage const out = storage_of(p, side::out);
    check_size(p, storage_of(p, side::in), "input");
    check_size(p, out, "output");
    check_whole_size(p);
    require_lengths([](u64 n) { return n <= max_length; },
                    " exceeds 2^40, which is more than any device holds");
    if (!p.is_empty()) {
        check_strides(p, out);
    }
}

} // namespace fftrig
