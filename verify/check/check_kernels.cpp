#include "verify/check/check_kernels.hpp"

#include "core/text.hpp"

#include <algorithm>

namespace fftrig::verify {
namespace {

// Each kernel gives one work item to each position in [first, end).
constexpr char const* source = R"(
typedef struct { real re, im; } number;
typedef struct { u64 along[MOST_AXES]; } axes;
typedef struct {
    u64 rank;
    axes shape, stride, point_weight, transform_weight, channel_weight;
    u64 origin, imaginary, type;
} tensor;
typedef struct { u64 period, terms, filters; } table_format;
typedef struct { u64 offset, point, points, transform, channel; } place;
enum { F32, F64, F16, BF16, I8, U8, I16, U16 };

FUNCTION u64 split_off(u64* rest, u64 length) {
    if (length == 1) return 0;
    u64 const whole = *rest;
    *rest = whole / length;
    return whole - *rest * length;
}

FUNCTION place place_of(tensor t, u64 element) {
    place p = {t.origin, 0, 1, 0, 0};
    for (u64 d = 0; d < t.rank; ++d) {
        u64 const i = split_off(&element, t.shape.along[d]);
        p.offset += i * t.stride.along[d];
        p.point += i * t.point_weight.along[d];
        p.points *= t.point_weight.along[d] != 0 ? t.shape.along[d] : 1;
        p.transform += i * t.transform_weight.along[d];
        p.channel += i * t.channel_weight.along[d];
    }
    return p;
}

// Narrow numbers are converted by arithmetic, which shares nothing with the library's conversions.
FUNCTION real load(GLOBAL void const* data, u64 type, u64 at) {
    if (type <= F64) return ((GLOBAL real const*)data)[at];
    int const bits = type == I8 || type == U8 ? ((GLOBAL unsigned char const*)data)[at] : ((GLOBAL unsigned short const*)data)[at];
    if (type >= I8) return bits - (type == I8 ? bits / 128 * 256 : type == I16 ? bits / 32768 * 65536 : 0);
    int const digits = type == F16 ? 10 : 7, bias = type == F16 ? 15 : 127;
    int const exponent = bits % 32768 >> digits, fraction = bits % (1 << digits);
    real const size = exponent > 2 * bias ? sqrt((real)-exponent)
                      : exponent == 0 ? ldexp((real)fraction, 1 - bias - digits)
                                      : ldexp((real)(fraction + (1 << digits)), exponent - bias - digits);
    return bits >= 32768 ? -size : size;
}

// The type must hold the number exactly, and as a normal one.
FUNCTION void store(GLOBAL void* data, u64 type, u64 at, real x) {
    if (type <= F64) {
        ((GLOBAL real*)data)[at] = x;
        return;
    }
    int bits = (int)x;
    if (type < I8 && x != 0) {
        int const digits = type == F16 ? 10 : 7, bias = type == F16 ? 15 : 127, exponent = ilogb(x);
        bits = (x < 0 ? 32768 : 0) + ((exponent + bias - 1) << digits) + (int)ldexp(fabs(x), digits - exponent);
    }
    if (type == I8 || type == U8) ((GLOBAL unsigned char*)data)[at] = bits;
    else ((GLOBAL unsigned short*)data)[at] = bits;
}

FUNCTION number element_at(GLOBAL void const* data, tensor t, u64 offset) {
    number const x = {load(data, t.type, offset), t.imaginary != 0 ? load(data, t.type, offset + t.imaginary) : 0};
    return x;
}

FUNCTION number times(number a, number b) {
    number const product = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    return product;
}

FUNCTION number table_value(GLOBAL number const* table, table_format format, tensor t, place p) {
    u64 const signal = p.transform % format.period + p.channel % format.filters * format.period;
    if (format.terms == 0) return table[p.point + p.points * signal];
    for (u64 d = 0; d < t.rank; ++d) {
        table += t.point_weight.along[d] != 0 ? signal * format.terms * t.shape.along[d] : 0;
    }
    number sum = {0, 0};
    for (u64 term = 0; term < format.terms; ++term) {
        number product = {1, 0};
        for (u64 d = 0, rest = p.point; d < t.rank; ++d) {
            if (t.point_weight.along[d] == 0) continue;
            product = times(product, table[split_off(&rest, t.shape.along[d])]);
            table += t.shape.along[d];
        }
        sum.re += product.re;
        sum.im += product.im;
    }
    return sum;
}

KERNEL write_elements(u64 first, u64 end, GLOBAL void* data, tensor t, GLOBAL number const* table,
                      table_format format) {
    if (first + ITEM >= end) return;
    place const p = place_of(t, first + ITEM);
    number const value = table_value(table, format, t, p);
    store(data, t.type, p.offset, value.re);
    if (t.imaginary != 0) store(data, t.type, p.offset + t.imaginary, value.im);
}

KERNEL erase_elements(u64 first, u64 end, GLOBAL unsigned char* data, tensor t, u64 bytes,
                      unsigned word) {
    if (first + ITEM >= end) return;
    u64 const at = place_of(t, first + ITEM).offset * bytes;
    for (u64 b = at; b < at + bytes; ++b) {
        u64 const twin = b + t.imaginary * bytes;
        data[b] = word >> b % 4 * 8;
        data[twin] = word >> twin % 4 * 8;
    }
}

KERNEL find_difference(u64 first, u64 end, GLOBAL void const* data, tensor t,
                       GLOBAL number const* table, table_format format, real absolute,
                       real relative, GLOBAL u64* finding) {
    if (first + ITEM >= end) return;
    place const p = place_of(t, first + ITEM);
    number const value = table_value(table, format, t, p), x = element_at(data, t, p.offset);
    real const tolerance = absolute + relative * (fabs(value.re) + fabs(value.im));
    bool const close = fabs(x.re - value.re) <= tolerance &&
                       (t.imaginary == 0 || fabs(x.im - value.im) <= tolerance);
    if (!close) *finding = first + ITEM + 1;
}

KERNEL find_other_word(u64 first, u64 end, GLOBAL unsigned const* data, unsigned word,
                       GLOBAL u64* finding) {
    if (first + ITEM < end && data[first + ITEM] != word) *finding = first + ITEM + 1;
}

KERNEL gather(u64 first, u64 end, GLOBAL void const* data, tensor t, GLOBAL u64 const* offsets,
              GLOBAL number* values) {
    if (first + ITEM < end) values[first + ITEM] = element_at(data, t, offsets[first + ITEM]);
}
)";

static_assert(sizeof(tensor) == (5 * most_axes + 4) * sizeof(std::uint64_t));
static_assert(sizeof(table_format) == 3 * sizeof(std::uint64_t));

template <typename Real>
std::vector<std::complex<double>> download_numbers(device& dev, buffer const& values) {
    std::vector<std::complex<Real>> numbers(values.bytes / sizeof(std::complex<Real>));
    dev.download(numbers.data(), values, values.bytes);
    return {numbers.begin(), numbers.end()};
}

} // namespace

std::string check_kernel_source(precision fp) {
    return concat("#define MOST_AXES ", most_axes, "\ntypedef ",
                  fp == precision::f32 ? "float" : "double", " real;", source);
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
    launch("erase_elements", 0, t.size(), data.native(), t, bytes_of(t.part()), word);
}

std::optional<std::uint64_t> check_kernels::find_difference(buffer const& data, tensor const& t,
                                                            device_table const& table,
                                                            tolerance allowed) {
    auto const search = [&]<typename Real>(Real absolute) {
        launch("find_difference", 0, t.size(), data.native(), t, table.values.native(),
               table.format, absolute, static_cast<Real>(allowed.relative), finding_.native());
        return take_finding();
    };
    return fp_ == precision::f32 ? search(static_cast<float>(allowed.absolute))
                                 : search(allowed.absolute);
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
    buffer const values = device_.allocate(count * complex_bytes(fp_));
    launch("gather", 0, count, data.native(), t, offsets.native(), values.native());
    return fp_ == precision::f32 ? download_numbers<float>(device_, values)
                                 : download_numbers<double>(device_, values);
}

} // namespace fftrig::verify
