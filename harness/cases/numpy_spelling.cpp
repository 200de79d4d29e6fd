#include "harness/cases/numpy_spelling.hpp"

#include "harness/cases/sweep_case.hpp"
#include "harness/cases/words.hpp"
#include "harness/usage_error.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace fftrig::verify {
namespace {

/// People paste tuples and lists from Python.
constexpr std::string_view list_separators = ",()[] ";

std::string joined(std::vector<std::size_t> const& numbers) {
    std::string text;
    for (std::size_t const n : numbers) {
        text += (text.empty() ? "" : ", ") + std::to_string(n);
    }
    return text;
}

/// `one=3` for one number, `many=(3, 4)` for more, as NumPy's functions take them.
std::string keyword(char const* one, char const* many, std::vector<std::size_t> const& numbers) {
    return numbers.size() == 1 ? fmt::format(", {}={}", one, numbers.front())
                               : fmt::format(", {}=({})", many, joined(numbers));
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

std::vector<std::size_t> parse_axes(std::string const& text, std::size_t rank) {
    std::vector<std::size_t> axes;
    for (auto const item : split(text, list_separators)) {
        bool const from_end = item.starts_with('-');
        std::size_t const number = parse_count(item.substr(from_end ? 1 : 0)).value_or(SIZE_MAX);
        if (from_end ? number == 0 || number > rank : number >= rank) {
            throw usage_error(fmt::format("--axes: {} is not an axis of an array with {} axes",
                                          in_quotes(item), rank));
        }
        axes.push_back(from_end ? rank - number : number);
    }
    if (axes.empty()) {
        axes.resize(rank);
        std::iota(axes.begin(), axes.end(), 0);
    }
    return axes;
}

/// Sorts the axes, and refuses those that no descriptor can express.
void require_expressible(std::vector<std::size_t>& axes, bool is_real) {
    std::size_t const halved = axes.back();
    std::sort(axes.begin(), axes.end());
    if (axes.size() > max_fft_dim) {
        throw usage_error(fmt::format("--axes: a transform has at most {} axes; name them, such as "
                                      "--axes=-2,-1",
                                      max_fft_dim));
    }
    if (std::adjacent_find(axes.begin(), axes.end(), [](auto a, auto b) { return b != a + 1; }) !=
        axes.end()) {
        throw usage_error(fmt::format("--axes: ({}) must be distinct neighbours; transform other "
                                      "axes one after another",
                                      joined(axes)));
    }
    if (is_real && halved != axes.back()) {
        throw usage_error("--axes: NumPy halves the last axis named, and fftrig the innermost; "
                          "name the axes in ascending order");
    }
}

std::size_t product(std::vector<std::size_t> const& shape, std::size_t first, std::size_t end) {
    std::size_t result = 1;
    for (std::size_t axis = first; axis < end; ++axis) {
        if (__builtin_mul_overflow(result, shape[axis], &result)) {
            throw usage_error("--shape: the number of elements overflows 64 bits");
        }
    }
    return result;
}

} // namespace

std::vector<unsigned> numpy_axes(side_layout const& side) {
    std::vector<unsigned> axes;
    for (unsigned axis = side.rank; axis-- > 0;) {
        bool const is_batch = axis == 0 || axis + 1 == side.rank;
        if (!is_batch || side.shape[axis] != 1) {
            axes.push_back(axis);
        }
    }
    return axes;
}

std::string numpy_dtype(side_layout const& side) {
    return fmt::format("{}{}", side.is_complex ? "complex" : "float", 8 * side.element_size);
}

numpy_spelling to_numpy(configuration const& cfg) {
    side_layout const input = input_layout(cfg);
    numpy_spelling s;
    std::vector<std::size_t> lengths;
    for (unsigned const axis : numpy_axes(input)) {
        if (axis >= 1 && axis <= cfg.dim) {
            s.axes.push_back(s.shape.size());
            lengths.push_back(cfg.shape[axis]);
        }
        s.shape.push_back(input.shape[axis]);
    }
    s.dtype = numpy_dtype(input);
    s.function = fmt::format("{}{}fft{}", cfg.dir == direction::backward ? "i" : "",
                             cfg.type == transform_type::c2c ? "" : "r", cfg.dim > 1 ? "n" : "");
    s.text = fmt::format("{}({}{}[{}]{}{})", s.function, has_default_strides(cfg) ? "" : "strided ",
                         s.dtype, joined(s.shape),
                         cfg.type == transform_type::c2r ? keyword("n", "s", lengths) : "",
                         keyword("axis", "axes", s.axes));
    return s;
}

configuration from_numpy(numpy_request const& request) {
    std::string const dtype = lower_case(request.dtype);
    bool const is_real = dtype == "float32" || dtype == "float64";
    if (!is_real && dtype != "complex64" && dtype != "complex128") {
        throw usage_error(fmt::format("--dtype: {} is not one of float32, float64, complex64, "
                                      "complex128",
                                      in_quotes(request.dtype)));
    }
    auto const shape = parse_shape(request.shape);
    auto axes = parse_axes(request.axes, shape.size());
    require_expressible(axes, is_real);

    bool const is_single = dtype == "float32" || dtype == "complex64";
    configuration cfg{1, {1, 1, 1}, is_single ? precision::f32 : precision::f64};
    cfg.dim = static_cast<unsigned>(axes.size());
    cfg.shape[0] = product(shape, axes.back() + 1, shape.size());
    for (unsigned i = 0; i < cfg.dim; ++i) {
        cfg.shape[1 + i] = shape[axes.back() - i];
    }
    cfg.shape[cfg.dim + 1] = product(shape, 0, axes.front());
    cfg.dir = request.inverse ? direction::backward : direction::forward;
    if (is_real) {
        cfg.type = request.inverse ? transform_type::c2r : transform_type::r2c;
    }
    cfg.placement = request.in_place ? placement::in_place : placement::out_of_place;
    return with_default_strides(cfg, "--shape");
}

} // namespace fftrig::verify
