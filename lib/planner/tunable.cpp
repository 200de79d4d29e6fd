#include "planner/tunable.hpp"

#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"

namespace fftrig {

/// Tuning files store these names. Fields may come and go: an entry that uses a lost one is stale.
/// One that changes no kernel's name does not belong here, as its values would count as repeats.
std::vector<tunable> tunables(preferences const& defaults) {
    constexpr u64 kib = 1024;
    constexpr u64 mib = kib * kib;
    using p = preferences;
    std::vector<tunable> all = {
        {"searches", &p::searches, {0}},
        {"max_radix", &p::max_radix, {8, 12, 16, 25, 32}},
        {"max_convolution_radix", &p::max_convolution_radix, {8, 16, 25, 32}},
        {"max_direct_prime", &p::max_direct_prime, {13, 19, 31}},
        {"allow_rader", &p::allow_rader, {0, 1}},
        {"allow_resampling", &p::allow_resampling, {0, 1}},
        {"largest_radix_first", &p::largest_radix_first, {0, 1}},
        {"pack_reals", &p::pack_reals, {0, 1}},
        {"untangle_in_pairs", &p::untangle_in_pairs, {0, 1}},
        {"untangle_in_butterflies", &p::untangle_in_butterflies, {0, 1}},
        {"even_blocks", &p::even_blocks, {0, 1}},
        {"tile_bytes", &p::tile_bytes, {4 * kib, 8 * kib, 16 * kib, 32 * kib, 64 * kib}},
        {"convolution_tile_bytes",
         &p::convolution_tile_bytes,
         {2 * kib, 4 * kib, 8 * kib, 16 * kib}},
        {"segment_bytes", &p::segment_bytes, {32, 64, 128, 256}},
        {"points_per_thread", &p::points_per_thread, {4, 8, 16, 32}},
        {"thread_percent", &p::thread_percent, {50, 100, 150, 200}},
        {"direct_load_bytes", &p::direct_load_bytes, {0, 32, 128, 512}},
        {"direct_store_bytes", &p::direct_store_bytes, {0, 32, 128, 512}},
        {"skews_stores", &p::skews_stores, {0, 1}},
        {"twiddle_base", &p::twiddle_base, {2, 4, 64}},
        {"ample_registers", &p::ample_registers, {64, 96, 128, 168, 255}},
        {"max_transform_bytes", &p::max_transform_bytes, {8 * kib, 32 * kib}},
        {"prefetch_bytes", &p::prefetch_bytes, {0, 4 * mib}},
        {"last_factor", &p::last_factor, {0, 16, 256}},
        {"first_pass_bytes", &p::first_pass_bytes, {0, 16 * kib, 32 * kib, 64 * kib}},
        {"outer_factor", &p::outer_factor, {0, 128, 256, 512}},
        {"joined_tile_bytes", &p::joined_tile_bytes, {16 * kib, 32 * kib, 64 * kib}},
        {"lag_bytes", &p::lag_bytes, {3 * mib, 6 * mib, 10 * mib, 14 * mib}},
    };
    for (tunable& t : all) {
        u64 const usual = defaults.get(t.member);
        std::erase(t.values, usual);
        t.values.insert(t.values.begin(), usual);
    }
    return all;
}

target with_choices(target on, tuned_choices const& choices) {
    std::size_t applied = 0;
    for (tunable const& t : tunables(on.prefer)) {
        auto const chosen = choices.find(t.name);
        if (chosen != choices.end() && std::ranges::count(t.values, chosen->second) > 0) {
            on.prefer.set(t.member, chosen->second);
            if (chosen->second != t.values.front()) {
                on.pinned.push_back(t.member);
            }
            ++applied;
        }
    }
    if (applied != choices.size()) {
        throw bad_configuration(concat("no schedule has the choices ", choices_text(choices)));
    }
    return on;
}

std::string choices_text(tuned_choices const& choices) {
    std::vector<std::string> each;
    for (auto const& [name, value] : choices) {
        each.push_back(concat(name, '=', value));
    }
    return join(each, " ");
}

} // namespace fftrig
