// The grammar is in docs/descriptors.md.

#include "core/scanner.hpp"
#include "core/storage.hpp"

#include <span>

namespace fftrig {

namespace {

constexpr std::array<std::string_view, 9> kind_names = {"fourier", "dct1", "dct2", "dct3", "dct4",
                                                        "dst1",    "dst2", "dst3", "dst4"};
constexpr std::string_view plain_example = "scfo64*1000";

char const* name_of(side s) {
    return s == side::in ? "in" : "out";
}

/// The axis that real data halves unless another is marked.
auto first_fourier_axis(auto& p) {
    return std::ranges::find_if(p.axes, &axis::is_fourier);
}

// Reading.

bool is_first_of(scanner& in, std::string_view first, std::string_view second,
                 std::string_view expected) {
    if (in.accept(first)) {
        return true;
    }
    if (!in.accept(second)) {
        in.fail(expected, plain_example);
    }
    return false;
}

/// The place of the name that follows, or -1.
int accept_one_of(scanner& in, auto const& names) {
    auto const found = std::ranges::find_if(names, [&](auto name) { return in.accept(name); });
    return found == names.end() ? -1 : static_cast<int>(found - names.begin());
}

u64 read_extent(scanner& in) {
    constexpr std::string_view example = "scfo1024:in1000:out512";
    u64 const extent = in.number("a number of elements", example);
    if (extent == 0) {
        in.fail("an extent of at least 1", example);
    }
    return extent;
}

axis read_axis(scanner& in, std::string_view what, std::string_view example) {
    axis a{axis_role::transform, in.number(what, example)};
    while (in.accept(":")) {
        if (int const kind = accept_one_of(in, kind_names); kind >= 0) {
            a.kind = static_cast<transform_kind>(kind);
        } else if (in.accept("batch")) {
            a.role = axis_role::batch;
        } else if (in.accept("channels")) {
            a.role = axis_role::batch;
            a.is_channel = true;
        } else if (in.accept("halved")) {
            a.role = axis_role::halved;
        } else if (in.accept("in")) {
            a.in_extent = read_extent(in);
        } else if (in.accept("out")) {
            a.out_extent = read_extent(in);
        } else {
            in.fail("dct1 to dct4, dst1 to dst4, batch, channels, halved, in or out",
                    "srfo64:dct2x8:batchx64:in50");
        }
    }
    return a;
}

std::vector<axis> read_axes(scanner& in) {
    axis const one{axis_role::batch, 1};
    std::vector<axis> axes = {one, read_axis(in, "a length", plain_example)};
    if (in.accept(".")) {
        axes = {axes[1], read_axis(in, "a length", "scfo16.64*1000")};
    }
    while (axes.size() <= max_middle_axes && in.accept("x")) {
        axes.push_back(read_axis(in, "a length", "scfo64x64*1000"));
    }
    axes.push_back(in.accept("*") ? read_axis(in, "a batch count", plain_example) : one);
    axes.front().role = axes.back().role = axis_role::batch;
    return axes;
}

std::vector<std::int64_t> read_strides(scanner& in, std::string_view mark, std::size_t count) {
    constexpr std::string_view example = "scfo16*32i1,1,20o1,2,32";
    std::vector<std::int64_t> strides;
    for (bool const is_given = in.accept(mark); is_given && strides.size() < count;) {
        std::string const what = concat("stride ", strides.size() + 1, " of ", count);
        if (!strides.empty() && !in.accept(",")) {
            in.fail(concat("a comma and ", what), example);
        }
        int const sign = in.accept("-") ? -1 : 1;
        strides.push_back(sign * to_stride(in.number(what, example)));
    }
    return strides;
}

void read_storage(scanner& in, element_type& element) {
    if (in.accept("split")) {
        element.is_split = true;
        return;
    }
    auto const narrow = std::span(scalar_names).subspan(static_cast<std::size_t>(scalar::f16));
    int const found = accept_one_of(in, narrow);
    if (found < 0) {
        in.fail(concat(join(narrow, ", "), " or split"), "scfo64+in:f16+out:f16");
    }
    element.part = static_cast<scalar>(static_cast<int>(scalar::f16) + found);
}

void read_option(scanner& in, problem& p) {
    if (in.accept("in:")) {
        read_storage(in, p.in.element);
    } else if (in.accept("out:")) {
        read_storage(in, p.out.element);
    } else if (in.accept("convolve")) {
        p.filtering = filtering::convolve;
    } else if (in.accept("correlate")) {
        p.filtering = filtering::correlate;
    } else if (in.accept("ortho")) {
        p.weighs_ends = true;
    } else {
        in.fail("in:, out:, convolve, correlate or ortho", "srfo4096*8+in:i16+convolve");
    }
}

void make_real(problem& p) {
    auto const fourier = first_fourier_axis(p);
    bool const stays_real = p.has_filter() || fourier == p.axes.end();
    p.in.element.is_real = stays_real || p.sign < 0;
    p.out.element.is_real = stays_real || p.sign > 0;
    if (fourier != p.axes.end() &&
        std::ranges::count(p.axes, axis_role::halved, &axis::role) == 0) {
        fourier->role = axis_role::halved;
    }
}

// Writing.

std::string text_of(problem const& p, axis const& a) {
    bool const is_middle = &a != &p.axes.front() && &a != &p.axes.back();
    std::string text = concat(a.length);
    if (a.kind != transform_kind::fourier) {
        text += concat(':', kind_names[static_cast<std::size_t>(a.kind)]);
    }
    text += a.is_channel ? ":channels" : a.is_batch() && is_middle ? ":batch" : "";
    if (a.role == axis_role::halved && &a != std::to_address(first_fourier_axis(p))) {
        text += ":halved";
    }
    for (side const s : {side::in, side::out}) {
        text += a.cut_extent(s) != 0 ? concat(':', name_of(s), a.cut_extent(s)) : "";
    }
    return text;
}

std::string strides_text(problem const& p, bool in_place) {
    problem packed = p;
    set_packed_strides(packed, in_place);
    std::string text;
    for (side const s : {side::in, side::out}) {
        auto const stride = [&](axis const& a) { return a.stride(s); };
        if (!std::ranges::equal(p.axes, packed.axes, {}, stride, stride)) {
            for (axis const& a : p.axes) {
                text += concat(&a == p.axes.data() ? name_of(s)[0] : ',', a.stride(s));
            }
        }
    }
    return text;
}

std::string options_text(problem const& p) {
    std::string text;
    for (side const s : {side::in, side::out}) {
        element_type const& element = p.at(s).element;
        text += is_narrow(element.part) ? concat('+', name_of(s), ':', name_of(element.part)) : "";
        text += element.is_split ? concat('+', name_of(s), ":split") : "";
    }
    if (p.has_filter()) {
        text += p.filtering == filtering::convolve ? "+convolve" : "+correlate";
    }
    return p.weighs_ends ? text + "+ortho" : text;
}

} // namespace

problem parse_problem(std::string_view descriptor) {
    scanner in(descriptor);
    bool const single = is_first_of(in, "s", "d", "s (single) or d (double)");
    bool const complex = is_first_of(in, "c", "r", "c (complex) or r (real)");
    bool const forward = is_first_of(in, "f", "b", "f (forward) or b (backward)");
    bool const in_place = is_first_of(in, "i", "o", "i (in place) or o (out of place)");

    precision const fp = single ? precision::f32 : precision::f64;
    problem p{read_axes(in),     fp,
              forward ? -1 : 1,  {{scalar_of(fp)}},
              {{scalar_of(fp)}}, in_place ? placement::in_place : placement::out_of_place};
    std::vector<std::int64_t> const in_strides = read_strides(in, "i", p.axes.size());
    std::vector<std::int64_t> const out_strides = read_strides(in, "o", p.axes.size());
    while (in.accept("+")) {
        read_option(in, p);
    }
    if (!in.at_end()) {
        in.fail("nothing more", concat("drbo4.5x6*7, with at most ", max_middle_axes, " lengths"));
    }

    if (!complex) {
        make_real(p);
    }
    p.factor = usual_factor(p);
    drop_needless_cuts(p);
    set_packed_strides(p, in_place);
    for (std::size_t i = 0; i < p.axes.size(); ++i) {
        p.axes[i].in_stride = in_strides.empty() ? p.axes[i].in_stride : in_strides[i];
        p.axes[i].out_stride = out_strides.empty() ? p.axes[i].out_stride : out_strides[i];
    }
    return p;
}

std::string descriptor_of(problem const& p) {
    bool const in_place = p.placement == placement::either ? strides_allow_in_place(p)
                                                           : p.placement == placement::in_place;
    std::string text = concat(p.compute == precision::f32 ? 's' : 'd', p.is_real() ? 'r' : 'c',
                              p.sign == -1 ? 'f' : 'b', in_place ? 'i' : 'o');
    std::string const m = text_of(p, p.axes.front());
    text += m == "1" ? "" : m + '.';
    for (std::size_t i = 1; i + 1 < p.axes.size(); ++i) {
        text += concat(i > 1 ? "x" : "", text_of(p, p.axes[i]));
    }
    std::string const k = text_of(p, p.axes.back());
    return concat(text, k == "1" ? "" : '*' + k, strides_text(p, in_place), options_text(p));
}

} // namespace fftrig
