#include "tune/searcher.hpp"

#include <bit>

namespace fftrig::tune {

searcher::searcher(space const& all, strategy how, std::uint64_t seed)
    : size_(all.size()), how_(how), random_(seed), key_(random_()) {
    for (parameter const& p : all.parameters()) {
        radices_.push_back(p.values.size());
    }
    // Until there are times, a local search tries the first setting and then its neighbours.
    neighbours_by_time_.insert({0.0, {0}});
    report(0, std::numeric_limits<double>::infinity());
}

std::optional<std::uint64_t> searcher::next() {
    if (how_ != strategy::local) {
        return next_of_all();
    }
    for (;;) {
        auto index = next_neighbour();
        if (!index) {
            index = next_of_all();
        }
        if (!index || visited_.insert(*index).second) {
            return index;
        }
    }
}

void searcher::report(std::uint64_t index, double seconds) {
    if (how_ != strategy::local) {
        return;
    }
    std::vector<std::uint64_t> neighbours;
    std::uint64_t weight = 1;
    for (std::uint64_t const radix : radices_) {
        std::uint64_t const without_digit = index - index / weight % radix * weight;
        for (std::uint64_t digit = 0; digit < radix; ++digit) {
            // Not `std::shuffle`, which differs between standard libraries.
            neighbours.push_back(without_digit + digit * weight);
            std::swap(neighbours.back(), neighbours[random_() % neighbours.size()]);
        }
        weight *= radix;
    }
    neighbours_by_time_.emplace(seconds, std::move(neighbours));
}

std::optional<std::uint64_t> searcher::next_neighbour() {
    while (!neighbours_by_time_.empty()) {
        std::vector<std::uint64_t>& of_fastest = neighbours_by_time_.begin()->second;
        if (!of_fastest.empty()) {
            std::uint64_t const index = of_fastest.back();
            of_fastest.pop_back();
            return index;
        }
        neighbours_by_time_.erase(neighbours_by_time_.begin());
    }
    return std::nullopt;
}

std::optional<std::uint64_t> searcher::next_of_all() {
    while (count_ < std::bit_ceil(size_)) {
        std::uint64_t const index = how_ == strategy::exhaustive ? count_ : scrambled(count_);
        ++count_;
        if (index < size_) {
            return index;
        }
    }
    return std::nullopt;
}

/// A permutation of the numbers below a power of two, as each step can be undone. So a random
/// search needs no memory of where it has been.
std::uint64_t searcher::scrambled(std::uint64_t count) const {
    constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
    std::uint64_t const mask = std::bit_ceil(size_) - 1;
    for (int round = 0; round < 4; ++round) {
        count = (count + std::rotr(key_, 16 * round)) * odd & mask;
        count ^= count >> (std::popcount(mask) / 2 + 1);
    }
    return count;
}

} // namespace fftrig::tune
