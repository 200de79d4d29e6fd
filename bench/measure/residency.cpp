#include "bench/measure/residency.hpp"

#include "harness/cases/words.hpp"
#include "harness/usage_error.hpp"

#include <algorithm>

namespace fftrig::bench {
namespace {

constexpr std::uint64_t swept_word_bytes = 16;
// Some drivers report a smaller cache than the last level.
constexpr std::size_t least_sweep_bytes = std::size_t{128} << 20;
constexpr std::size_t caches_per_sweep = 4; // Caches do not evict strictly the oldest line.

// The store never happens, but keeps the load alive.
constexpr char const* sweep_source = R"(
KERNEL sweep_cache(GLOBAL uint4* words, u64 count) {
    if (ITEM < count && words[ITEM].x != 0) words[ITEM].y = 0;
}
)";

std::size_t sweep_bytes(verify::device_description const& dev) {
    return std::min(std::max(caches_per_sweep * dev.cache_bytes, least_sweep_bytes),
                    dev.largest_buffer_bytes) /
           swept_word_bytes * swept_word_bytes;
}

} // namespace

char const* to_string(residency where) {
    return where == residency::warm ? "warm" : where == residency::cold ? "cold" : "host";
}

residency parse_residency(std::string_view name) {
    for (residency const where : {residency::warm, residency::cold, residency::host}) {
        if (lower_case(name) == to_string(where)) {
            return where;
        }
    }
    throw verify::usage_error("--residency: " + in_quotes(name) + " is not cold, warm or host");
}

cache_sweeper::cache_sweeper(verify::device& dev)
    : program_(dev.compile(sweep_source)), zeros_(dev.allocate(sweep_bytes(dev.description()))) {
    dev.fill(zeros_, 0);
}

void cache_sweeper::operator()() const {
    std::uint64_t const words = zeros_.bytes / swept_word_bytes;
    program_("sweep_cache", words, {zeros_.native(), words});
}

} // namespace fftrig::bench
