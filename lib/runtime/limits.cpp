#include "runtime/limits.hpp"

#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"

#include <algorithm>

namespace fftrig {

namespace {

/// The least that the user must have allocated. A buffer behind a callback may have any size.
u64 data_bytes(problem const& p) {
    u64 const in = p.in.callback.empty() ? storage_of(p, side::in).span_bytes() : 0;
    u64 const out = p.out.callback.empty() ? storage_of(p, side::out).span_bytes() : 0;
    return may_run_in_place(p) ? std::max(in, out) : in + out;
}

void require_room(problem const& p, char const* what, u64 needed, u64 available) {
    if (needed > available) {
        throw bad_configuration(concat(descriptor_of(p), ": ", what, " ", needed,
                                       " bytes of memory, more than the device's ", available));
    }
}

} // namespace

void require_precision(problem const& p, device_properties const& device) {
    if (p.compute == precision::f64 && !device.has_double) {
        throw bad_configuration(concat(descriptor_of(p), ": the device has no double precision"));
    }
}

machine require_fit(problem const& p, device_properties const& device,
                    plan_options const& options) {
    require_precision(p, device);
    machine const& real = device.info;
    machine wanted = options.device && *options.device != real ? machine{*options.device} : real;
    if (wanted.max_work_group_size > real.max_work_group_size ||
        wanted.local_memory_size > real.local_memory_size ||
        wanted.handover_cache_size > real.handover_cache_size) {
        throw bad_configuration(concat("cannot plan for ", wanted.to_string(),
                                       ", which exceeds the real device, ", real.to_string()));
    }
    require_room(p, "the data takes", data_bytes(p), device.memory_bytes);
    return wanted;
}

void require_fit(problem const& p, launch_list const& planned, device_properties const& device,
                 plan_options const& options) {
    u64 const scratch = planned.scratch_bytes(p.batch_count());
    u64 const tables = planned.chirps.size() * complex_bytes(p.compute);
    if (scratch + tables > 0) {
        require_room(p, "data, scratch and tables take", data_bytes(p) + scratch + tables,
                     device.memory_bytes);
        require_room(p, "a single allocation takes",
                     std::max(options.external_workspace ? 0 : scratch, tables),
                     device.max_allocation_bytes);
    }
}

} // namespace fftrig
