#include "bench/sweep/shard.hpp"

#include "harness/cases/words.hpp"
#include "harness/usage_error.hpp"

#include <fmt/core.h>

namespace fftrig::bench {

shard shard::parse(std::string_view text) {
    constexpr std::size_t most_shards = 100'000;
    auto const slash = text.find('/');
    if (slash != std::string_view::npos) {
        shard const s{verify::parse_count(text.substr(0, slash)).value_or(0),
                      verify::parse_count(text.substr(slash + 1)).value_or(0)};
        if (1 <= s.index && s.index <= s.count && s.count <= most_shards) {
            return s;
        }
    }
    throw verify::usage_error(
        fmt::format("--shard: {} is not i/n with 1 <= i <= n <= {}", in_quotes(text), most_shards));
}

std::string shard::to_string() const {
    return fmt::format("{}/{}", index, count);
}

std::vector<fixture> shard::share_of(std::vector<fixture> const& all) const {
    std::vector<fixture> share;
    for (std::size_t i = index - 1; i < all.size(); i += count) {
        share.push_back(all[i]);
    }
    return share;
}

std::string fingerprint(std::vector<fixture> const& all) {
    std::string descriptors;
    for (auto const& f : all) {
        descriptors += f.subject.transform.to_string() + ' ';
    }
    return fmt::format("{:016x}", std::hash<std::string>{}(descriptors));
}

} // namespace fftrig::bench
