#include "planner/factoring.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <mutex>

namespace fftrig {

namespace {

/// A stage's exchange, twiddles and indices, in instructions per point.
constexpr double stage_overhead = 14;

/// Finds the fewest radices, and among those the most even ones.
class radix_search {
  public:
    radix_search(u64 length, u64 max_radix) {
        for (u64 const d : divisors(length)) {
            if (d > 1 && (d <= max_radix || (d < 256 && prime_factors(d).size() == 1))) {
                allowed_.push_back(d);
            }
        }
        extend(length, allowed_.size());
    }

    [[nodiscard]] std::vector<u64> const& best() const { return best_; }

  private:
    /// Radices are tried in falling order, so `choices` counts those still allowed.
    void extend(u64 rest, std::size_t choices) {
        if (rest == 1) {
            if (best_.empty() || chosen_.size() < best_.size() || chosen_ < best_) {
                best_ = chosen_;
            }
            return;
        }
        for (std::size_t i = choices; i-- > 0 && can_finish(rest, allowed_[i]);) {
            if (rest % allowed_[i] == 0) {
                chosen_.push_back(allowed_[i]);
                extend(rest / allowed_[i], i + 1);
                chosen_.pop_back();
            }
        }
    }

    [[nodiscard]] bool can_finish(u64 rest, u64 radix) const {
        std::size_t needed = chosen_.size();
        for (; rest > 1; rest = ceil_div(rest, radix)) {
            ++needed;
        }
        return best_.empty() || needed <= best_.size();
    }

    std::vector<u64> allowed_;
    std::vector<u64> chosen_;
    std::vector<u64> best_;
};

/// A plan's search asks for the same few lengths hundreds of times.
std::vector<u64> best_radices(u64 length, u64 max_radix) {
    struct answers {
        std::mutex mutex;
        std::map<std::pair<u64, u64>, std::vector<u64>> known;
    };
    // Never destroyed, as a static object may make a plan in its destructor.
    static auto* const all = new answers;
    std::lock_guard const lock(all->mutex);
    std::vector<u64>& radices = all->known[{length, max_radix}];
    return radices.empty() ? radices = radix_search(length, max_radix).best() : radices;
}

double convolution_cost(std::vector<u64> const& radices) {
    double one_way = 0;
    for (u64 const radix : radices) {
        one_way += stage_overhead + butterfly_cost(radix);
    }
    return static_cast<double>(product(radices)) * (2 * one_way - stage_overhead);
}

std::vector<u64> bluestein_radices(u64 length, target const& on) {
    // The chirp is even, so the two ends of its response may share an entry.
    u64 const least = 2 * length - 2;
    std::vector<u64> best;
    double best_cost = std::numeric_limits<double>::infinity();
    for (u64 const padded : smooth_numbers(least, least + least / 8 + 8)) {
        std::vector<u64> radices = choose_radices(padded, on.prefer.max_convolution_radix, on);
        double const cost = convolution_cost(radices);
        if (cost < best_cost) {
            best_cost = cost;
            best = std::move(radices);
        }
    }
    return best;
}

factor convolution_for(u64 length, bool is_prime, target const& on) {
    factor m{.length = length, .how = method::bluestein, .radices = bluestein_radices(length, on)};
    if (is_prime && on.prefer.allow_rader &&
        prime_factors(length - 1).back() <=
            std::min(direct_prime_limit(on), on.prefer.max_rader_prime)) {
        std::vector<u64> radices = choose_radices(length - 1, on.prefer.max_convolution_radix, on);
        double const permutations = 2 * stage_overhead * static_cast<double>(length);
        if (convolution_cost(radices) + permutations < convolution_cost(m.radices)) {
            m.how = method::rader;
            m.radices = std::move(radices);
        }
    }
    return m;
}

} // namespace

u64 direct_prime_limit(target const& on) {
    return std::max<u64>(on.prefer.max_direct_prime, 13);
}

std::vector<u64> choose_radices(u64 length, u64 max_radix, target const& on) {
    std::vector<u64> radices = best_radices(length, max_radix);
    if (!on.prefer.largest_radix_first) {
        std::reverse(radices.begin(), radices.end());
    }
    return radices;
}

double butterfly_cost(u64 radix) {
    double cost = 0;
    for (u64 p = 2; radix > 1; ++p) {
        for (; radix % p == 0; radix /= p) {
            cost += p == 2 ? 2.4 : static_cast<double>(p) + 1.8;
        }
    }
    return cost;
}

std::vector<factor> factor_length(u64 length, bool real, target const& on) {
    std::vector<u64> large_primes = prime_factors(length);
    std::erase_if(large_primes, [&](u64 p) { return p <= direct_prime_limit(on); });
    u64 const convolved = product(large_primes);

    std::vector<factor> factors;
    for (u64 const radix : length == 1
                               ? std::vector<u64>{1}
                               : choose_radices(length / convolved, on.prefer.max_radix, on)) {
        factors.push_back({.length = radix, .how = method::butterfly, .radices = {radix}});
    }
    if (real && !factors.empty()) {
        factors.front().hermitian = true;
    }
    if (convolved > 1) {
        factors.push_back(convolution_for(convolved, large_primes.size() == 1, on));
    }
    u64 before = 1;
    for (factor& m : factors) {
        m.frequency_weight = before;
        before *= m.length;
        m.time_weight = length / before;
    }
    return factors;
}

u64 tile_slots(std::vector<factor> const& factors) {
    u64 slots = 1;
    for (factor const& m : factors) {
        slots *= m.hermitian ? m.slots(0) : std::max(m.length, product(m.radices));
    }
    return slots;
}

} // namespace fftrig
