#include "runtime/tables.hpp"

#include "core/problem.hpp"
#include "core/roots.hpp"

#include <array>
#include <cstring>
#include <span>

namespace fftrig {

namespace {

using wide_vector = std::vector<wide_complex>;

/// The spectrum divided by the length, in Stockham passes of prime radix.
wide_vector mean_spectrum(wide_vector x, int sign) {
    u64 const n = x.size();
    root_powers const root(n, sign);
    wide_vector w(n);
    for (u64 k = 0; k < n; ++k) {
        w[k] = root(k);
        x[k] /= static_cast<long double>(n);
    }
    wide_vector y(n);
    u64 done = 1;
    for (u64 const p : prime_factors(n)) {
        u64 const rest = n / (done * p);
        for (u64 k = 0; k < done * p; ++k) {
            for (u64 j = 0; j < rest; ++j) {
                wide_complex const* const in = &x[k % done * p * rest + j];
                wide_complex sum = in[0];
                for (u64 i = 1; i < p; ++i) {
                    sum += times(in[i * rest], w[i * k * rest % n]);
                }
                y[k * rest + j] = sum;
            }
        }
        std::swap(x, y);
        done *= p;
    }
    return x;
}

/// Calls `use(j, exp(sign pi i j^2 / n))` for j < n.
template <typename Use>
void for_each_chirp(u64 n, int sign, Use use) {
    root_powers const root(2 * n, sign);
    for (u64 j = 0, square = 0; j < n; ++j) {
        use(j, root(square));
        square += 2 * j + 1;
        square -= square >= 2 * n ? 2 * n : 0;
    }
}

/// Calls `use` for the entries of the chirp's response that are not zero.
template <typename Use>
void for_each_response(table const& t, u64 padded, Use use) {
    for_each_chirp(t.order, -t.sign, [&](u64 j, wide_complex const& value) {
        bool const is_ahead = t.what == table::kind::chirp_response_ahead;
        u64 const behind = j == 0 ? 0 : padded - j;
        use(is_ahead ? j : behind, value);
        if (j + t.order <= padded) {
            use(is_ahead ? behind : j, value);
        }
    });
}

wide_vector filter_of(table const& t) {
    wide_vector response(t.size());
    if (t.what == table::kind::bluestein_filter) {
        for_each_response(t, t.size(),
                          [&](u64 j, wide_complex const& value) { response[j] = value; });
        return mean_spectrum(response, -1);
    }
    root_powers const root(t.order, t.sign);
    std::vector<u64> const powers = primitive_root_powers(t.order);
    for (u64 j = 0; j < powers.size(); ++j) {
        response[j] = root(powers[j]);
    }
    return mean_spectrum(response, 1);
}

void write_slots(table const& t, std::byte* out) {
    std::size_t const levels = t.numbers.size() / 2;
    std::vector<std::uint32_t> slots(t.order, static_cast<std::uint32_t>(t.columns));
    std::vector<u64> const powers = primitive_root_powers(t.order);
    for (u64 j = 0; j < powers.size(); ++j) {
        u64 offset = 0;
        u64 rest = j;
        for (std::size_t level = levels; level-- > 0; rest /= t.numbers[level]) {
            offset += rest % t.numbers[level] * t.numbers[levels + level];
        }
        slots[powers[j]] = static_cast<std::uint32_t>(offset);
    }
    std::memcpy(out, slots.data(), std::span(slots).size_bytes());
}

template <typename Real>
void write_table(table const& t, std::byte* out) {
    auto const put = [&](u64 i, wide_complex const& value) {
        std::array const parts = {static_cast<Real>(value.real()), static_cast<Real>(value.imag())};
        std::memcpy(out + i * sizeof(parts), parts.data(), sizeof(parts));
    };
    switch (t.what) {
    case table::kind::twiddles: {
        root_powers const root(t.order, t.sign);
        for (u64 i = 0; i < t.size(); ++i) {
            put(i, root(t.numbers[i / t.columns] * (i % t.columns)));
        }
        return;
    }
    case table::kind::split_roots: {
        root_powers const root(t.order, t.sign);
        for (u64 i = 0; i < t.size(); ++i) {
            put(i, root(i < t.columns ? i % t.order : (i - t.columns) * t.columns));
        }
        return;
    }
    case table::kind::phases: {
        root_powers const root(t.order, t.sign);
        for (u64 i = 0; i < t.size(); ++i) {
            put(i, root(t.numbers[0] * i + t.numbers[1]) * static_cast<long double>(t.numbers[2]));
        }
        return;
    }
    case table::kind::chirp:
        return for_each_chirp(t.order, t.sign, put);
    case table::kind::chirp_response:
    case table::kind::chirp_response_ahead:
        return for_each_response(t, t.columns, [&](u64 j, wide_complex const& value) {
            put(j, value / static_cast<long double>(t.columns));
        });
    case table::kind::bluestein_filter:
    case table::kind::rader_filter: {
        wide_vector const filter = filter_of(t);
        for (u64 i = 0; i < filter.size(); ++i) {
            put(i, filter[i]);
        }
        return;
    }
    case table::kind::rader_slots:
        return write_slots(t, out);
    }
}

} // namespace

std::vector<std::byte> compute_tables(table_set const& tables, precision fp) {
    std::vector<std::byte> bytes(tables.size() * complex_bytes(fp));
    for (std::size_t i = 0; i < tables.entries().size(); ++i) {
        std::byte* const out = bytes.data() + tables.offset(i) * complex_bytes(fp);
        if (fp == precision::f32) {
            write_table<float>(tables.entries()[i], out);
        } else {
            write_table<double>(tables.entries()[i], out);
        }
    }
    return bytes;
}

} // namespace fftrig
