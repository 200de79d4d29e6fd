#pragma once

#include "bench/measure/google_benchmark.hpp"

#include <string>
#include <vector>

namespace fftrig::bench {

/// One of several parts of a sweep, for as many machines.
struct shard {
    std::size_t index = 1; ///< From 1.
    std::size_t count = 1;

    /// Reads `2/4`. Throws `usage_error`.
    static shard parse(std::string_view text);
    [[nodiscard]] std::string to_string() const;

    /// Cases are dealt out like cards, so that each shard gets some of every family.
    [[nodiscard]] std::vector<fixture> share_of(std::vector<fixture> const& all) const;
};

/// Equal for the same cases in the same order, so that shards of different sweeps are told apart.
std::string fingerprint(std::vector<fixture> const& all);

} // namespace fftrig::bench
