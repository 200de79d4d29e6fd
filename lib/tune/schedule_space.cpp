#include "tune/schedule_space.hpp"

#include "core/hash.hpp"
#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"
#include "fftrig/layout.hpp"

#include <variant>

namespace fftrig::tune {

namespace {

struct field {
    std::string name;
    std::variant<u64 preferences::*, bool preferences::*> member;
    std::vector<u64> values; ///< To try besides the default.
};

/// Tuning files store these names. Fields may come and go: an entry that uses a lost one is stale.
/// One that changes no kernel's name does not belong here, as its values would count as repeats.
std::vector<field> tuned_fields() {
    constexpr u64 kib = 1024;
    constexpr u64 mib = kib * kib;
    using p = preferences;
    return {
        {"max_radix", &p::max_radix, {8, 12, 16, 25, 32}},
        {"max_convolution_radix", &p::max_convolution_radix, {8, 16, 25, 32}},
        {"max_direct_prime", &p::max_direct_prime, {13, 19, 31}},
        {"allow_rader", &p::allow_rader, {0, 1}},
        {"largest_radix_first", &p::largest_radix_first, {0, 1}},
        {"tile_bytes", &p::tile_bytes, {4 * kib, 8 * kib, 16 * kib, 32 * kib, 64 * kib}},
        {"convolution_tile_bytes",
         &p::convolution_tile_bytes,
         {2 * kib, 4 * kib, 8 * kib, 16 * kib}},
        {"segment_bytes", &p::segment_bytes, {32, 64, 128, 256}},
        {"points_per_thread", &p::points_per_thread, {4, 8, 16, 32}},
        {"thread_percent", &p::thread_percent, {50, 100, 150, 200}},
        {"direct_load_bytes", &p::direct_load_bytes, {0, 32, 128, 512}},
        {"direct_store_bytes", &p::direct_store_bytes, {0, 32, 128, 512}},
        {"twiddle_base", &p::twiddle_base, {2, 4, 64}},
        {"ample_registers", &p::ample_registers, {64, 96, 128, 168, 255}},
        {"last_factor", &p::last_factor, {0, 16, 256}},
        {"joined_tile_bytes", &p::joined_tile_bytes, {16 * kib, 32 * kib, 64 * kib}},
        {"lag_bytes", &p::lag_bytes, {3 * mib, 6 * mib, 10 * mib, 14 * mib}},
    };
}

std::vector<u64> default_first(field const& f, preferences const& defaults) {
    u64 const usual = std::visit([&](auto member) -> u64 { return defaults.*member; }, f.member);
    std::vector<u64> values = f.values;
    std::erase(values, usual);
    values.insert(values.begin(), usual);
    return values;
}

} // namespace

space schedule_space(configuration const& cfg, device_info const& device) {
    preferences const defaults = default_preferences(cfg, device);
    space all;
    for (field const& f : tuned_fields()) {
        all.add(f.name, default_first(f, defaults));
    }
    return all;
}

schedule schedule_with(setting const& choices, configuration const& cfg,
                       device_info const& device) {
    validate(cfg);
    preferences prefer = default_preferences(cfg, device);
    std::size_t applied = 0;
    for (field const& f : tuned_fields()) {
        std::vector<u64> const allowed = default_first(f, prefer);
        auto const chosen = choices.values.find(f.name);
        if (chosen != choices.values.end() &&
            std::count(allowed.begin(), allowed.end(), chosen->second) > 0) {
            std::visit([&](auto member) { prefer.*member = chosen->second; }, f.member);
            ++applied;
        }
    }
    if (applied != choices.values.size()) {
        throw bad_configuration(concat("no schedule has the choices ", choices.to_string()));
    }
    return make_schedule(cfg, {device, cfg.fp, prefer});
}

std::vector<step> steps_of(schedule const& planned) {
    std::vector<step> steps = planned.setup;
    for (phase const& p : planned.phases) {
        steps.insert(steps.end(), p.steps.begin(), p.steps.end());
    }
    return steps;
}

std::string fingerprint(schedule const& planned) {
    std::string names;
    for (step const& s : steps_of(planned)) {
        names += kernel_name(s.kernel);
    }
    std::string digits;
    for (u64 hash = stable_hash(names) >> 24; digits.size() < 8; hash /= 16) {
        digits += "0123456789abcdef"[hash % 16];
    }
    return digits;
}

} // namespace fftrig::tune
