#pragma once

#include "fftrig/tune/tuner.hpp"

#include <map>
#include <random>
#include <set>

namespace fftrig::tune {

/// The order in which a search visits the indices of a space, each once. It knows nothing of
/// constraints or devices, and the same seed and reports give the same order on any machine.
class searcher {
  public:
    searcher(space const& all, strategy how, std::uint64_t seed);

    std::optional<std::uint64_t> next();
    /// The setting works, and took this long.
    void report(std::uint64_t index, double seconds);

  private:
    std::optional<std::uint64_t> next_neighbour();
    std::optional<std::uint64_t> next_of_all();
    [[nodiscard]] std::uint64_t scrambled(std::uint64_t count) const;

    std::vector<std::uint64_t> radices_;
    std::uint64_t size_;
    strategy how_;
    std::mt19937_64 random_;
    std::uint64_t key_;
    std::uint64_t count_ = 0;

    // For a local search.
    std::set<std::uint64_t> visited_;
    std::multimap<double, std::vector<std::uint64_t>> neighbours_by_time_;
};

} // namespace fftrig::tune
