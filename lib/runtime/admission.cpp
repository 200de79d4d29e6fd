#include "runtime/admission.hpp"

#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"
#include "fftrig/layout.hpp"
#include "runtime/reuse.hpp"
#include "runtime/stopwatch.hpp"
#include "tune/tuned_schedule.hpp"

#include <algorithm>

namespace fftrig {

namespace {

/// The least that the user must have allocated. A buffer behind a callback may have any size.
u64 data_bytes(configuration const& cfg) {
    u64 const in = cfg.callbacks.load_function != nullptr ? 0 : input_layout(cfg).span_bytes();
    u64 const out = cfg.callbacks.store_function != nullptr ? 0 : output_layout(cfg).span_bytes();
    return may_run_in_place(cfg) ? std::max(in, out) : in + out;
}

void require_room(configuration const& cfg, char const* what, u64 needed, u64 available) {
    if (needed > available) {
        throw bad_configuration(concat(cfg.to_string(), ": ", what, " ", needed,
                                       " bytes of memory, more than the device's ", available));
    }
}

/// Holds everything that a schedule depends on.
jit_cache_key schedule_key(configuration const& cfg, device_info const& info,
                           tuned_schedule const& tuned) {
    user_module const& user = cfg.callbacks;
    auto const name = [](char const* function) { return function != nullptr ? function : ""; };
    return {concat("schedule ", tuned.key(), ' ', cfg.to_string(), ' ',
                   static_cast<int>(cfg.placement), ' ', output_factor(cfg), ' ', info.to_string(),
                   ' ', name(user.load_function), ' ', name(user.store_function),
                   user.takes_user_data ? " user " : " none ",
                   user ? std::string_view(user.data, user.length) : "")};
}

} // namespace

std::vector<configuration> placements_of(configuration const& cfg) {
    std::vector<configuration> calls;
    if (may_run_in_place(cfg)) {
        calls.emplace_back(cfg).placement = placement::in_place;
    }
    if (cfg.placement != placement::in_place) {
        calls.emplace_back(cfg).placement = placement::out_of_place;
    }
    return calls;
}

void require_precision(configuration const& cfg, device_properties const& device) {
    if (cfg.fp == precision::f64 && !device.has_double) {
        throw bad_configuration(concat(cfg.to_string(), ": the device has no double precision"));
    }
}

schedule admit(configuration const& cfg, device_properties const& device,
               plan_options const& options) {
    stopwatch const timing(options.profile, &plan_profile::planning_s);
    validate(cfg);
    require_precision(cfg, device);
    device_info const& info = options.device ? *options.device : device.info;
    if (info.max_work_group_size > device.info.max_work_group_size ||
        info.local_memory_size > device.info.local_memory_size ||
        info.handover_cache_size > device.info.handover_cache_size) {
        throw bad_configuration(concat("cannot plan for ", info.to_string(),
                                       ", which exceeds the real device, ",
                                       device.info.to_string()));
    }
    require_room(cfg, "the data takes", data_bytes(cfg), device.memory_bytes);

    tuned_schedule const tuned(cfg, info, device.device_id);
    schedule planned =
        reuse(options.cache, schedule_key(cfg, info, tuned), [&] { return tuned.make(); });
    u64 const tables = planned.chirps.size() * complex_bytes(cfg.fp);
    require_room(cfg, "data, scratch and tables take",
                 data_bytes(cfg) + planned.scratch_bytes() + tables, device.memory_bytes);
    require_room(cfg, "a single allocation takes",
                 std::max(options.external_workspace ? 0 : planned.scratch_bytes(), tables),
                 device.max_allocation_bytes);
    return planned;
}

} // namespace fftrig
