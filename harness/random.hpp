#pragma once

#include <cstdint>
#include <initializer_list>
#include <utility>

namespace fftrig::verify {

/// SplitMix64. The standard's distributions differ between libraries; with this, a seed means the
/// same everywhere.
class random_stream {
  public:
    explicit random_stream(std::uint64_t seed) : state_(seed) {}

    std::uint64_t next() {
        std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
        z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
        return z ^ (z >> 31);
    }
    /// In [0, bound).
    std::uint64_t below(std::uint64_t bound) { return next() % bound; }
    /// In [0, 1).
    double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }
    bool one_in(std::uint64_t n) { return below(n) == 0; }
    std::uint64_t pick(std::initializer_list<std::uint64_t> choices) {
        return choices.begin()[below(choices.size())];
    }
    void shuffle(auto& items) {
        for (std::size_t i = items.size(); i > 1; --i) {
            std::swap(items[i - 1], items[below(i)]);
        }
    }

  private:
    std::uint64_t state_;
};

} // namespace fftrig::verify
