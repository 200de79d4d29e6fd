#include "planner/threads.hpp"

#include <algorithm>
#include <cmath>

namespace fftrig {

namespace {

u64 points_in_registers(std::vector<stage> const& stages, target const& on) {
    u64 points = on.prefer.points_per_thread;
    for (stage const& s : stages) {
        points = std::max(points, s.points());
    }
    return points;
}

/// The fewest registers with which the stages are unlikely to spill.
u64 least_registers(std::vector<stage> const& stages, target const& on) {
    u64 const data = points_in_registers(stages, on) * complex_bytes(on.fp) / 4;
    // A convolution's middle stage holds the filter too.
    bool const filters =
        std::ranges::any_of(stages, [](stage const& s) { return s.what == action::filter; });
    u64 const floor = filters ? 48 + 4 * complex_bytes(on.fp) : 0;
    return std::clamp<u64>(round_up(data + on.prefer.spare_registers, 8), floor, 256);
}

/// A second group lets one load while the other computes. More matter little.
u64 groups_worth_having(u64 local_bytes, target const& on) {
    return on.prefer.for_latency ? 1 : std::clamp<u64>(on.device.groups_with(local_bytes), 1, 2);
}

/// The fewest with which no stage of butterflies takes more rounds. Further warps would sit those
/// stages out, and use power all the same.
u64 fewest_threads_like(u64 threads, std::vector<stage> const& stages, u64 warp) {
    u64 enough = 0;
    for (stage const& s : stages) {
        u64 const rounds = ceil_div(s.tasks(), threads);
        enough = std::max(enough, s.is_copy() ? 0 : round_up(ceil_div(s.tasks(), rounds), warp));
    }
    return enough == 0 ? threads : enough;
}

} // namespace

thread_choice choose_threads(std::vector<stage> const& stages, u64 local_bytes, target const& on) {
    if (on.device.type == device_type::cpu) {
        return {1, 1}; // A core runs a group's work items in turn, so more would only add barriers.
    }
    u64 const limit = std::min<u64>(on.device.max_work_group_size,
                                    on.device.registers / least_registers(stages, on) /
                                        groups_worth_having(local_bytes, on));
    u64 const warp = std::clamp<u64>(on.device.max_subgroup_size(), 1, limit);
    u64 points = 0;
    u64 most_tasks = 1;
    for (stage const& s : stages) {
        points += s.tasks() * s.points();
        most_tasks = std::max(most_tasks, s.tasks());
    }
    if (on.prefer.for_latency) {
        u64 const rounds = ceil_div(most_tasks, limit / warp * warp);
        return {round_up(ceil_div(most_tasks, rounds), warp), 1};
    }
    u64 const ideal = std::clamp(points * on.prefer.thread_percent /
                                     (100 * stages.size() * points_in_registers(stages, on)),
                                 warp, limit / warp * warp);

    thread_choice best = {0, 0};
    for (u64 threads = round_up(ideal / 2 + 1, warp);
         threads <= std::min(limit, round_up(ideal * 3 / 2, warp)); threads += warp) {
        u64 spent = 0;
        for (stage const& s : stages) {
            spent += round_up(s.tasks(), threads) * s.points();
        }
        double const distance =
            std::log2(static_cast<double>(threads) / static_cast<double>(ideal));

        double const waste =
            static_cast<double>(spent) / static_cast<double>(points) + 0.15 * std::abs(distance);
        if (best.threads == 0 || waste < best.waste) {
            best = {threads, waste};
        }
    }
    if (on.prefer.spares_power) {
        best.threads = fewest_threads_like(best.threads, stages, warp);
    }
    return best;
}

void budget_registers(tiled_pass& k, target const& on) {
    // A spill goes out to the second-level cache and costs far more than a resident group gains.
    u64 const least = least_registers(k.stages, on);
    u64 const ample = std::max(on.prefer.ample_registers, least);
    u64 const needed = std::min(groups_worth_having(k.local_bytes(), on),
                                on.device.registers / (k.threads * least));
    k.resident_groups =
        std::max({std::min({on.device.groups_with(k.local_bytes()),
                            on.device.registers / (k.threads * ample), on.device.max_groups}),
                  needed, u64{1}});

    u64 const points = on.device.type == device_type::cpu ? 1 : points_in_registers(k.stages, on);
    u64 const registers = std::min(on.device.registers / (k.threads * k.resident_groups), ample);
    u64 const free_points =
        (registers - std::min(registers, on.prefer.spare_registers + 8)) * 4 / complex_bytes(on.fp);
    for (stage& s : k.stages) {
        bool const loads = &s == &k.stages.front();
        // Reals take half the registers, and twice as many are needed to keep the bus busy.
        u64 room = (loads && k.in.element.is_real ? 2 : 1) * points * 5 / 4;
        if (k.threads > 1 && (loads || s.is_copy())) {
            room = std::max(room, (loads && k.in.element.is_real ? 2 : 1) *
                                      std::min<u64>(free_points, 32));
        }
        if (loads && k.resampling() != nullptr && !k.only_resamples()) {
            constexpr u64 taps_in_flight = 16;
            room = taps_in_flight / k.resampling()->shape.taps();
        }
        u64 const rounds = ceil_div(s.tasks(), k.threads);
        s.tasks_in_flight = ceil_div(rounds, ceil_div(rounds, std::max<u64>(room / s.points(), 1)));
    }
}

} // namespace fftrig
