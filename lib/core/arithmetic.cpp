#include "core/arithmetic.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>

namespace fftrig {

std::vector<u64> prime_factors(u64 n) {
    std::vector<u64> primes;
    primes.reserve(std::bit_width(n));
    for (u64 p = 2; p * p <= n; p += p == 2 ? 1 : 2) {
        for (; n % p == 0; n /= p) {
            primes.push_back(p);
        }
    }
    if (n > 1) {
        primes.push_back(n);
    }
    return primes;
}

std::vector<u64> divisors(u64 n) {
    std::vector<u64> found = {1};
    std::size_t newest = 0;
    u64 previous = 0;
    for (u64 const p : prime_factors(n)) {
        // A repeated prime multiplies only the divisors that its last occurrence made.
        std::size_t const first = p == previous ? newest : 0;
        newest = found.size();
        for (std::size_t i = first; i < newest; ++i) {
            found.push_back(found[i] * p);
        }
        previous = p;
    }
    std::sort(found.begin(), found.end());
    return found;
}

std::vector<u64> smooth_numbers(u64 low, u64 high) {
    std::vector<u64> found = {1};
    for (u64 const p : {13, 11, 7, 5, 3, 2}) {
        for (std::size_t i = 0; i < found.size(); ++i) {
            if (found[i] * p <= high) {
                found.push_back(found[i] * p);
            }
        }
    }
    std::erase_if(found, [&](u64 n) { return n < low; });
    std::sort(found.begin(), found.end());
    return found;
}

std::vector<u64> primitive_root_powers(u64 p) {
    for (u64 g = 2;; ++g) {
        std::vector<u64> powers = {1};
        for (u64 x = g % p; x > 1; x = x * g % p) {
            powers.push_back(x);
        }
        if (powers.size() == p - 1) {
            return powers;
        }
    }
}

u64 product_before(std::vector<u64> const& radices, std::size_t i) {
    return std::accumulate(radices.begin(), radices.begin() + static_cast<std::ptrdiff_t>(i),
                           u64{1}, std::multiplies<>());
}

u64 product(std::vector<u64> const& numbers) {
    return product_before(numbers, numbers.size());
}

u64 product_after(std::vector<u64> const& radices, std::size_t i) {
    return product(radices) / product_before(radices, i + 1);
}

} // namespace fftrig
