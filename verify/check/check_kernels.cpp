#include "verify/check/check_kernels.hpp"

#include <algorithm>

namespace fftrig::verify {
namespace {

// Each kernel gives one work item to each position in [first, end).
constexpr char const* source = R"(
typedef struct { real re, im; } number;
typedef struct { u64 m, n1, n2, n3, k; } axes;
typedef struct { axes shape, stride; u64 components; } tensor;
typedef struct { u64 period, terms; } table_format;

FUNCTION u64 split_off(u64* rest, u64 length) {
    if (length == 1) return 0;
    u64 const whole = *rest;
    *rest = whole / length;
    return whole - *rest * length;
}

FUNCTION axes index_of(tensor t, u64 element) {
    axes i;
    i.m = split_off(&element, t.shape.m);
    i.n1 = split_off(&element, t.shape.n1);
    i.n2 = split_off(&element, t.shape.n2);
    i.n3 = split_off(&element, t.shape.n3);
    i.k = element;
    return i;
}

FUNCTION u64 first_real_of(tensor t, axes i) {
    return t.components * (i.m * t.stride.m + i.n1 * t.stride.n1 + i.n2 * t.stride.n2 +
                           i.n3 * t.stride.n3 + i.k * t.stride.k);
}

FUNCTION number times(number a, number b) {
    number const product = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    return product;
}

FUNCTION number table_value(GLOBAL number const* table, table_format format, axes n, axes i) {
    u64 const signal = (i.m + n.m * i.k) % format.period;
    if (format.terms == 0) return table[i.n1 + n.n1 * (i.n2 + n.n2 * (i.n3 + n.n3 * signal))];
    number sum = {0, 0};
    for (u64 term = 0; term < format.terms; ++term) {
        GLOBAL number const* f = table + (signal * format.terms + term) * (n.n1 + n.n2 + n.n3);
        number const product = times(times(f[i.n1], f[n.n1 + i.n2]), f[n.n1 + n.n2 + i.n3]);
        sum.re += product.re;
        sum.im += product.im;
    }
    return sum;
}

KERNEL write_elements(u64 first, u64 end, GLOBAL real* data, tensor t, GLOBAL number const* table,
                      table_format format) {
    if (first + ITEM >= end) return;
    axes const i = index_of(t, first + ITEM);
    number const value = table_value(table, format, t.shape, i);
    GLOBAL real* x = data + first_real_of(t, i);
    x[0] = value.re;
    if (t.components == 2) x[1] = value.im;
}

KERNEL erase_elements(u64 first, u64 end, GLOBAL unsigned* data, tensor t, unsigned word) {
    if (first + ITEM >= end) return;
    u64 const words = sizeof(real) / sizeof(unsigned);
    GLOBAL unsigned* x = data + words * first_real_of(t, index_of(t, first + ITEM));
    for (u64 w = 0; w < words * t.components; ++w) x[w] = word;
}

KERNEL find_difference(u64 first, u64 end, GLOBAL real const* data, tensor t,
                       GLOBAL number const* table, table_format format, real tolerance,
                       GLOBAL u64* finding) {
    if (first + ITEM >= end) return;
    axes const i = index_of(t, first + ITEM);
    number const value = table_value(table, format, t.shape, i);
    GLOBAL real const* x = data + first_real_of(t, i);
    bool const close = fabs(x[0] - value.re) <= tolerance &&
                       (t.components == 1 || fabs(x[1] - value.im) <= tolerance);
    if (!close) *finding = first + ITEM + 1;
}

KERNEL find_other_word(u64 first, u64 end, GLOBAL unsigned const* data, unsigned word,
                       GLOBAL u64* finding) {
    if (first + ITEM < end && data[first + ITEM] != word) *finding = first + ITEM + 1;
}

KERNEL gather(u64 first, u64 end, GLOBAL real const* data, u64 components,
              GLOBAL u64 const* offsets, GLOBAL number* values) {
    if (first + ITEM >= end) return;
    GLOBAL real const* x = data + components * offsets[first + ITEM];
    values[first + ITEM].re = x[0];
    values[first + ITEM].im = components == 2 ? x[1] : 0;
}
)";

static_assert(sizeof(tensor) == 11 * sizeof(std::uint64_t));
static_assert(sizeof(table_format) == 2 * sizeof(std::uint64_t));

template <typename Real>
std::vector<std::complex<double>> download_numbers(device& dev, buffer const& values) {
    std::vector<std::complex<Real>> numbers(values.bytes / sizeof(std::complex<Real>));
    dev.download(numbers.data(), values, values.bytes);
    return {numbers.begin(), numbers.end()};
}

} // namespace

std::string check_kernel_source(precision fp) {
    return std::string(fp == precision::f32 ? "typedef float real;" : "typedef double real;") +
           source;
}

check_kernels::check_kernels(device& dev, precision fp)
    : device_(dev), fp_(fp), program_(dev.compile(check_kernel_source(fp))),
      finding_(dev.allocate(sizeof(std::uint64_t))) {
    device_.fill(finding_, 0);
}

template <typename... Arguments>
void check_kernels::launch(char const* kernel, std::uint64_t first, std::uint64_t end,
                           Arguments const&... arguments) {
    constexpr std::uint64_t most_items = 1 << 30; // Some drivers count work items in 32 bits.
    for (; first < end; first += most_items) {
        program_(kernel, std::min(most_items, end - first), {first, end, arguments...});
    }
}

std::optional<std::uint64_t> check_kernels::take_finding() {
    std::uint64_t finding = 0;
    device_.download(&finding, finding_, sizeof(finding));
    if (finding == 0) {
        return std::nullopt;
    }
    device_.fill(finding_, 0);
    return finding - 1;
}

void check_kernels::write(buffer const& data, tensor const& t, device_table const& table) {
    launch("write_elements", 0, t.size(), data.native(), t, table.values.native(), table.format);
}

void check_kernels::erase(buffer const& data, tensor const& t, std::uint32_t word) {
    launch("erase_elements", 0, t.size(), data.native(), t, word);
}

std::optional<std::uint64_t> check_kernels::find_difference(buffer const& data, tensor const& t,
                                                            device_table const& table,
                                                            double tolerance) {
    auto const search = [&](auto real_tolerance) {
        launch("find_difference", 0, t.size(), data.native(), t, table.values.native(),
               table.format, real_tolerance, finding_.native());
        return take_finding();
    };
    return fp_ == precision::f32 ? search(static_cast<float>(tolerance)) : search(tolerance);
}

std::optional<std::uint64_t>
check_kernels::find_other_word(buffer const& data, std::uint64_t first_byte, std::uint32_t word) {
    launch("find_other_word", first_byte / sizeof(word), data.bytes / sizeof(word), data.native(),
           word, finding_.native());
    auto const position = take_finding();
    return position ? std::optional(*position * sizeof(word)) : std::nullopt;
}

std::vector<std::complex<double>> check_kernels::gather(buffer const& data, tensor const& t,
                                                        buffer const& offsets,
                                                        std::uint64_t count) {
    buffer const values = device_.allocate(count * 2 * static_cast<std::size_t>(fp_));
    launch("gather", 0, count, data.native(), t.components, offsets.native(), values.native());
    return fp_ == precision::f32 ? download_numbers<float>(device_, values)
                                 : download_numbers<double>(device_, values);
}

} // namespace fftrig::verify
