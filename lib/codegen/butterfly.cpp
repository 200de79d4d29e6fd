#include "codegen/butterfly.hpp"

#include "core/arithmetic.hpp"
#include "core/roots.hpp"

#include <numeric>

namespace fftrig {

namespace {

using ir::complex;
using ir::complex_vector;

wide_complex root(u64 k, u64 n, int sign) {
    return sign > 0 ? unit_root(k, n) : conj(unit_root(k, n));
}

complex rotated(complex const& x, wide_complex const& w) {
    return x * w.real() + times_i(x) * w.imag();
}

/// Inputs j and p - j enter through their sum and difference, and outputs k and p - k share all
/// products: a quarter of the work of the plain sum.
complex_vector odd_prime(complex_vector const& x, int sign) {
    u64 const p = x.size();
    complex_vector y(p, x[0]);
    for (u64 j = 1; 2 * j < p; ++j) {
        y[0] = y[0] + (x[j] + x[p - j]);
    }
    for (u64 k = 1; 2 * k < p; ++k) {
        // Each odd sum begins with the largest sine, so that all have the same ratios as constants.
        u64 first = 1;
        while (std::min(first * k % p, p - first * k % p) != (p + 2) / 4) {
            ++first;
        }
        complex even = x[0];
        complex odd = (x[first] - x[p - first]) * root(first * k, p, sign).imag();
        for (u64 j = 1; 2 * j < p; ++j) {
            wide_complex const w = root(j * k, p, sign);
            even = even + (x[j] + x[p - j]) * w.real();
            odd = j == first ? odd : odd + (x[j] - x[p - j]) * w.imag();
        }
        y[k] = even + times_i(odd);
        y[p - k] = even - times_i(odd);
    }
    return y;
}

/// Transforms of length a, then of length b. Coprime factors need no twiddles between (Good and
/// Thomas); others do (Cooley and Tukey).
complex_vector composite(complex_vector const& x, u64 a, u64 b, int sign) {
    u64 const n = a * b;
    bool const coprime = std::gcd(a, b) == 1;
    std::vector<complex_vector> rows(a, complex_vector(b));
    for (u64 j = 0; j < b; ++j) {
        complex_vector column(a);
        for (u64 i = 0; i < a; ++i) {
            column[i] = x[(i * b + j * (coprime ? a : 1)) % n];
        }
        column = butterfly(column, sign);
        for (u64 k = 0; k < a; ++k) {
            rows[k][j] = coprime ? column[k] : rotated(column[k], root(j * k, n, sign));
        }
    }
    for (complex_vector& row : rows) {
        row = butterfly(row, sign);
    }
    complex_vector y(n);
    for (u64 k = 0; k < n; ++k) {
        y[k] = rows[k % a][coprime ? k % b : k / a];
    }
    return y;
}

} // namespace

complex_vector butterfly(complex_vector const& x, int sign) {
    u64 const n = x.size();
    if (n <= 2) {
        return n == 1 ? x : complex_vector{x[0] + x[1], x[0] - x[1]};
    }
    u64 const p = prime_factors(n).front();
    if (p == n) {
        return odd_prime(x, sign);
    }
    u64 power = p;
    while (n % (power * p) == 0) {
        power *= p;
    }
    // Radix 4 has no twiddles of its own.
    u64 const within_power = p == 2 && n > 4 ? 4 : p;
    u64 const a = power < n ? power : within_power;
    return composite(x, a, n / a, sign);
}

complex rotated(complex const& x, u64 k, u64 n, int sign, double gain) {
    return rotated(x, root(k, n, sign) * static_cast<long double>(gain));
}

} // namespace fftrig
