#include "harness/cases/numpy_spelling.hpp"

#include "harness/cases/sweep_case.hpp"
#include "harness/cases/words.hpp"
#include "harness/usage_error.hpp"

#include <fftrig/bad_configuration.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace fftrig::verify {
namespace {

/// People paste tuples and lists from Python.
constexpr std::string_view list_separators = ",()[] ";

/// `one=3` for one number, `many=(3, 4)` for more, as NumPy's functions take them.
std::string keyword(char const* one, char const* many, std::vector<std::size_t> const& numbers) {
    return numbers.size() == 1 ? fmt::format(", {}={}", one, numbers.front())
                               : fmt::format(", {}=({})", many, join(numbers, ", "));
}

std::vector<std::size_t> parse_shape(std::string const& text) {
    std::vector<std::size_t> shape;
    for (auto const item : split(text, list_separators)) {
        shape.push_back(parse_count(item).value_or(0));
    }
    if (shape.empty() || std::count(shape.begin(), shape.end(), 0) != 0) {
        throw usage_error(fmt::format("--shape: {} is not a list of positive lengths, such as "
                                      "100,256,512",
                                      in_quotes(text)));
    }
    return shape;
}

std::vector<int> parse_axes(std::string const& text, std::size_t rank) {
    std::vector<int> axes;
    for (auto const item : split(text, list_separators)) {
        bool const from_end = item.starts_with('-');
        std::size_t const number = parse_count(item.substr(from_end ? 1 : 0)).value_or(SIZE_MAX);
        if (from_end ? number == 0 || number > rank : number >= rank) {
            throw usage_error(fmt::format("--axes: {} is not an axis of an array with {} axes",
                                          in_quotes(item), rank));
        }
        axes.push_back(static_cast<int>(from_end ? rank - number : number));
    }
    if (axes.empty()) {
        axes.resize(rank);
        std::iota(axes.begin(), axes.end(), 0);
    }
    return axes;
}

/// In the order of `dtype`.
constexpr std::array<std::string_view, 16> dtype_names = {
    "float32",      "float64",       "float16",       "bfloat16",
    "int8",         "uint8",         "int16",         "uint16",
    "complex64",    "complex128",    "complex32",     "complex_bfloat16",
    "complex_int8", "complex_uint8", "complex_int16", "complex_uint16"};

/// The call of NumPy or SciPy for the axes of one kind, which are counted slowest first.
std::pair<std::string, std::string> call_for(problem const& p, transform_kind kind,
                                             std::vector<std::size_t> axes) {
    auto const problem_axis = [&](std::size_t i) { return p.axes[numpy_axes(p)[i]]; };
    std::stable_partition(axes.begin(), axes.end(),
                          [&](std::size_t i) { return problem_axis(i).role != axis_role::halved; });
    std::vector<std::size_t> lengths;
    bool needs_lengths =
        kind == transform_kind::fourier && p.changes_type() && p.out.element.is_real;
    for (std::size_t const i : axes) {
        lengths.push_back(problem_axis(i).length);
        needs_lengths = needs_lengths || problem_axis(i).in_extent != 0;
    }
    std::string arguments =
        (needs_lengths ? keyword("n", "s", lengths) : "") + keyword("axis", "axes", axes);
    std::string function = fmt::format("{}{}fft", p.sign > 0 ? "i" : "", p.is_real() ? "r" : "");
    if (kind != transform_kind::fourier) {
        function = kind < transform_kind::dst1 ? "dct" : "dst";
        arguments.insert(0, fmt::format(", type={}", (static_cast<int>(kind) - 1) % 4 + 1));
    }
    return {function + (axes.size() > 1 ? "n" : ""),
            arguments + (p.weighs_ends ? ", norm=\"ortho\"" : "")};
}

/// Such as `[:, :100]`, or nothing if the whole output is wanted.
std::string output_slice(problem const& p) {
    std::string slice;
    for (std::size_t const d : numpy_axes(p)) {
        u64 const extent = p.axes[d].out_extent;
        slice += fmt::format("{}:{}", slice.empty() ? "[" : ", ",
                             extent != 0 ? std::to_string(extent) : "");
    }
    return p.is_cut(side::out) ? slice + ']' : "";
}

} // namespace

std::vector<std::size_t> numpy_axes(problem const& p) {
    std::vector<std::size_t> axes;
    for (std::size_t axis = p.axes.size(); axis-- > 0;) {
        if (!p.axes[axis].is_batch() || p.axes[axis].length != 1) {
            axes.push_back(axis);
        }
    }
    return axes;
}

std::string numpy_dtype(element_type type) {
    return std::string(dtype_names[static_cast<std::size_t>(type.part) +
                                   (type.is_real ? 0 : scalar_names.size())]);
}

numpy_spelling to_numpy(problem const& p) {
    storage const input = storage_of(p, side::in);
    numpy_spelling s;
    std::map<transform_kind, std::vector<std::size_t>> by_kind;
    for (std::size_t const axis : numpy_axes(p)) {
        if (!p.axes[axis].is_batch()) {
            s.axes.push_back(s.shape.size());
            by_kind[p.axes[axis].kind].push_back(s.shape.size());
        }
        s.shape.push_back(input.axes[axis].extent);
    }
    s.dtype = numpy_dtype(input.element);
    s.text = fmt::format("{}{}[{}]", has_default_strides(p) ? "" : "strided ", s.dtype,
                         join(s.shape, ", "));
    for (auto const& [kind, axes] : by_kind) {
        auto const [function, arguments] = call_for(p, kind, axes);
        s.function = function;
        s.text = fmt::format("{}({}{})", function, s.text, arguments);
    }
    if (p.has_filter()) {
        s.text = fmt::format("i{}({} * {})", s.function, s.text,
                             p.filtering == filtering::correlate ? "conj(filter)" : "filter");
    }
    s.text += output_slice(p);
    return s;
}

any_transform from_numpy(numpy_request const& request) {
    auto const* const named = std::ranges::find(dtype_names, lower_case(request.dtype));
    if (named == dtype_names.end()) {
        throw usage_error(fmt::format("--dtype: {} is not one of {}", in_quotes(request.dtype),
                                      fmt::join(dtype_names, ", ")));
    }
    auto const number = static_cast<std::size_t>(named - dtype_names.begin());
    transform_spec spec{.shape = parse_shape(request.shape),
                        .input = static_cast<dtype>(number),
                        .direction = request.inverse ? direction::backward : direction::forward,
                        .placement =
                            request.in_place ? placement::in_place : placement::out_of_place};
    spec.axes = parse_axes(request.axes, spec.shape.size());
    if (request.inverse && number < scalar_names.size()) { // It names the real side.
        spec.output = std::exchange(spec.input, static_cast<dtype>(number + scalar_names.size()));
    }
    try {
        return spec;
    } catch (bad_configuration const& refusal) {
        // Its messages begin with the member, which is named as the flag is.
        std::string const cause = refusal.what();
        throw usage_error(
            (cause.starts_with("shape") || cause.starts_with("axes") ? "--" : "--shape: ") + cause);
    }
}

} // namespace fftrig::verify
