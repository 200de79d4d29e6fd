#include "planner/timing.hpp"

#include "planner/factoring.hpp"
#include "planner/stages.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace fftrig {

namespace {

/// The device's own limits, and below them rates that were fitted to measured kernels;
/// see docs/architecture.md. Times are in microseconds.
namespace hopper {

constexpr double mib = 1 << 20;
constexpr double units = 132;
constexpr double warp = 32;
constexpr double most_groups = 32;
constexpr double most_threads = 2048;
constexpr double quarters = 4;    ///< Of a compute unit. A warp stays in one.
constexpr double registers = 512; ///< Of a quarter, for each lane.
constexpr u64 local_bytes = 228 << 10;

// Instructions, beside those of the butterflies.
constexpr double per_twiddle = 6.95;
constexpr double per_untangling = 35.9;
constexpr double per_mirrored_untangling = 32.5; ///< In addition.
constexpr double per_paired_value = 12.4;        ///< Where butterflies untangle.
constexpr double per_value = 0.708;
constexpr double per_guarded_value = 4.54;   ///< One that is padded or mirrored.
constexpr double per_unpacked_value = 0.688; ///< In a real pass that is not packed.
constexpr double per_division = 3.52;
constexpr double per_warp = 26.4;
constexpr double double_surcharge = 0.754;

// A compute unit.
constexpr double issue_time = 0.000117;       ///< Of one warp's instruction.
constexpr double long_code_surcharge = 0.114; ///< At 2000 instructions, and with their square.
constexpr double cacheless_surcharge = 0.399;
constexpr u64 crowded_leeway = 4 << 10;  ///< A crowded launch gives up a group to keep its cache.
constexpr double access_time = 0.000318; ///< Of 128 bytes of local memory.
constexpr double accesses_per_loaded_line = 0.701;
constexpr double accesses_per_stored_line = 1.65;
constexpr double accesses_per_sector = 0.223;

// What one group waits for.
constexpr double instruction_latency = 0.000435;
constexpr double barrier_latency = 0.0183;
constexpr double table_latency = 0.0721;
constexpr double cache_latency = 0.125;
constexpr double memory_latency = 0.28;

// Time for a byte, with the whole device at work.
constexpr double cache_read = 4.25e-8;
constexpr double cache_write = 5.58e-8;
constexpr double line_weight = 0.645;   ///< Of the lines that a tile touches, beside its sectors.
constexpr double request_weight = 2.16; ///< Of the sectors that a warp's stores touch.
constexpr double mirrored_write_weight = 5; ///< Of the sectors that mirrored columns half fill.
constexpr double spilled_register = 1.66e-7;
constexpr double double_spill_surcharge = 0.962;
constexpr double few_warps_surcharge = 0.181; ///< Over the warps of a compute unit.
constexpr double memory_access = 2.65e-7;     ///< Between an H100 and an H200.
constexpr double per_read_segment = 0.203;    ///< In lines.
constexpr double per_written_segment = 0.0295;
constexpr double partial_write_weight = 0.697;
constexpr double partial_request_weight = 0.18;
constexpr double cut_sector_weight = 0.65;
constexpr double cached_mib = 34.9; ///< Of so much data, half is found in the cache.
constexpr double cache_steepness = 7.11;

// Joined passes.
constexpr double footprint_surcharge = 0.03; ///< At 32 MiB between them, and with its square.
constexpr double part_line_surcharge = 0.07; ///< For each line more than a tile's data would fill.

// A launch.
constexpr double launch_time = 0.636;
constexpr double joined_launch_time = 3.01; ///< In addition.
constexpr double group_time = 0.000381;
constexpr double ticket_time = 0.0024;
constexpr double host_time = 3.3;

// How the parts add up.
constexpr double overlap_order = 1.94; ///< 1 if resources never overlap, and infinite if always.
constexpr double wave_blur =
    0.106; ///< Groups drift apart, so a last wave costs less than a full one.
constexpr double own_work_in_life = 0.695;
constexpr double own_traffic_in_life = 0.389;
constexpr double latencies_in_ramp = 0.497;
constexpr double work_in_ramp = 0.375;

} // namespace hopper

double real(u64 n) {
    return static_cast<double>(n);
}

template <typename... Operations>
double count_of(view const& v) {
    return ((v.find<Operations>() != nullptr ? 1 : 0) + ...);
}

/// One side of a pass. The ratios are bytes touched over bytes wanted.
struct traffic {
    traffic(tiled_pass const& p, side s) {
        u64 const element = element_bytes(p, s);
        u64 const segment = segment_bytes(p, s);
        u64 const whole_run = run_bytes(p, s == side::in ? p.stages.front() : p.stages.back(), s);
        u64 const run = std::min(whole_run, 32 * element);
        u64 starts = 128 | segment;
        u64 run_starts = starts;
        // A value of a cosine or sine transform may be two reals.
        bytes = p.at(s).is_local() ? 0 : real(p.at(s).element.bytes());
        for (std::size_t i = 0; i < p.dimensions.size(); ++i) {
            u64 const stride = stride_of(p, i, s) * element;
            starts |= stride >= segment ? stride : 0;
            run_starts |= stride >= whole_run ? stride : 0;
            bytes *= real(extent_of(p, i, s));
        }
        auto const touched = [](u64 first, u64 length, u64 unit) {
            u64 const alignment = u64{1} << std::countr_zero(first | length | unit);
            return real(length + unit - alignment) / real(length);
        };
        tile_sectors = touched(starts, segment, 32);
        tile_lines = touched(starts, segment, 128);
        warp_sectors = touched(starts, run, 32);
        warp_lines = touched(starts, run, 128);
        cut_sectors = whole_run < segment ? touched(run_starts, run, 32) - tile_sectors : 0;
        segments_per_line = 128 / real(segment);
    }

    double bytes; ///< Of one k.
    double tile_sectors;
    double tile_lines;
    double warp_sectors;
    double warp_lines;
    double segments_per_line;
    double cut_sectors; ///< Where one warp's run ends inside the tile and another's begins.
};

double values_of(tiled_pass const& p, stage const& s) {
    return !s.is_copy() && p.factors[s.along].hermitian ? real(s.radix + 1) / 2 : real(s.points());
}

double instructions_per_task(tiled_pass const& p, stage const& s) {
    using namespace hopper;
    double const filters = s.what == action::filter ? 1 : 0;
    double products = filters + (p.twiddle_span(s) > 1 ? 1 : 0);
    double guards = 0;
    for (side const end : {side::in, side::out}) {
        if (&s == (end == side::in ? &p.stages.front() : &p.stages.back())) {
            view const& v = p.at(end);
            products += 2 * count_of<operation::twiddle>(v) +
                        count_of<operation::chirp, operation::phase, operation::multiply>(v);
            guards += std::min(count_of<operation::pad, operation::mirror, operation::real_ends,
                                        operation::symmetry>(v),
                               1.0);
        }
    }
    bool const untangles = s.what == action::untangle;
    double const arithmetic =
        values_of(p, s) *
            ((s.is_copy() ? 0 : butterfly_cost(s.radix) * (1 + filters)) + per_twiddle * products) +
        (untangles ? per_untangling : 0) + (s.is_paired ? per_paired_value * real(s.points()) : 0);
    double divisions = 0;
    for (std::size_t i = 0; i + 1 < s.digits.size(); ++i) {
        divisions += std::has_single_bit(s.digits[i].extent) ? 0 : 1;
    }
    return arithmetic * (p.fp == precision::f64 ? 1 + double_surcharge : 1) +
           (per_value + (p.halves() ? per_unpacked_value : 0)) * real(s.points()) +
           per_guarded_value * values_of(p, s) * guards + per_division * divisions +
           (s.untangles() && p.mirrors_columns() ? per_mirrored_untangling : 0);
}

/// What a launch asks of each resource, for any batch count.
class demand {
  public:
    demand(kernel const& k, target const& on) : k_(k), joins_(k.joins() ? 1 : 0) {
        for (tiled_pass const& p : k.passes) {
            groups_per_block_ += p.in.is_local() ? 0 : groups_per_block(p);
        }
        for (tiled_pass const& p : k.passes) {
            double const share = groups_per_block(p) / groups_per_block_;
            add_stages(p, share);
            add_traffic(p, share);
        }
        unsigned buffers = 0;
        for (std::size_t place = 0; place <= k.passes.size(); ++place) {
            buffer const where = (place == 0 ? k.passes[0].in : k.passes[place - 1].out).at.where;
            buffers |= where == buffer::local
                           ? 0
                           : 1U << static_cast<unsigned>(
                                 on.is_in_place ? std::max(where, buffer::output) : where);
        }
        footprint_ *= std::popcount(buffers);
        share_registers();
    }

    /// The slowest resource sets the pace, and the others show through as they come near it.
    [[nodiscard]] double microseconds(u64 batch_count) const {
        using namespace hopper;
        tiled_pass const& first = k_.passes.front();
        double const batch = real(batch_count);
        double const groups = groups_per_block_ *
                              real(ceil_div(batch_count, first.block(first.dimensions.size() - 1)));
        double const turns = std::ceil(groups / units);
        double const at_once = std::min(turns, resident_);
        double const misses =
            1 / (1 + std::pow(cached_mib * mib / (footprint_ * batch), cache_steepness));

        bool const is_cacheless =
            starves_the_cache(static_cast<u64>(at_once) * (k_.launched_local_bytes + 1024),
                              local_bytes + (at_once < hopper_crowded_groups ? 0 : crowded_leeway));

        double const issue =
            instructions_ * issue_time * (1 + long_code_surcharge * std::pow(code_ / 2000, 2));
        double const work =
            std::hypot(issue, (local_accesses_ + global_accesses_ * batch / groups) * access_time) *
            (is_cacheless ? 1 + cacheless_surcharge : 1);
        double const transfer =
            std::hypot(cache_time_ * batch + spill_time_ * groups, memory_time_ * batch * misses) *
            (1 + few_warps_surcharge * warp / (at_once * real(k_.threads))) *
            (1 + joins_ * joining_surcharge());
        double const latency = latency_ + loads_ * (cache_latency + memory_latency * misses);
        double const life =
            latency + own_work_in_life * work + own_traffic_in_life * transfer / turns;
        double const waves =
            (std::ceil(turns / resident_) + wave_blur * turns / at_once) / (1 + wave_blur);

        double sum = 0;
        for (double const bound :
             {waves * life, turns * work, transfer, groups * (group_time + joins_ * ticket_time)}) {
            sum += std::pow(bound, overlap_order);
        }
        return launch_time + joins_ * joined_launch_time + latencies_in_ramp * latency +
               work_in_ramp * work * at_once + std::pow(sum, 1 / overlap_order);
    }

  private:
    static double groups_per_block(tiled_pass const& p) {
        return real(p.units().of(1)) * real(p.groups_per_unit());
    }

    /// What the cache loses of its speed. It holds a unit, the lag and the earlier pass's groups.
    [[nodiscard]] double joining_surcharge() const {
        using namespace hopper;
        double const under_way = units * resident_ * real(k_.launched_local_bytes) / 2;
        double const held = (real(k_.unit_bytes() + k_.lag_bytes()) + under_way) / (32 * mib);
        return footprint_surcharge * held * held + part_line_surcharge * part_lines_;
    }

    void add_stages(tiled_pass const& p, double share) {
        using namespace hopper;
        instructions_ += share * per_warp * real(k_.threads) / warp;
        for (stage const& s : p.stages) {
            bool const loads = &s == &p.stages.front();
            bool const stores = &s == &p.stages.back();
            bool const looks_up = !loads && (p.twiddle_span(s) > 1 || s.untangles());
            double const each = instructions_per_task(p, s);
            double const words = values_of(p, s) * real(complex_bytes(p.fp)) / 4;
            double const warps = share * std::ceil(real(s.tasks()) / warp);
            u64 const rounds = ceil_div(s.tasks(), k_.threads);
            double const trips = real(ceil_div(rounds, s.tasks_in_flight));
            instructions_ += warps * each;
            code_ += real(s.tasks_in_flight) * each;
            local_accesses_ +=
                warps * words *
                ((loads && !p.in.is_local() ? 0 : 1) + (stores && !p.out.is_local() ? 0 : 1));
            loads_ += loads && !p.in.is_local() ? share * trips : 0;
            latency_ += share * (real(rounds) * each * instruction_latency + barrier_latency +
                                 (looks_up ? trips * table_latency : 0));
            data_registers_ =
                std::max(data_registers_, words * real(loads ? s.tasks_in_flight : 1));
            extra_registers_ =
                std::max(extra_registers_, s.is_paired || s.what == action::filter ? 18.0
                                           : s.untangles()                         ? 10
                                                                                   : 0);
        }
    }

    void add_traffic(tiled_pass const& p, double share) {
        using namespace hopper;
        traffic const in(p, side::in);
        traffic const out(p, side::out);
        footprint_ = out.bytes;
        part_lines_ += share * (in.tile_lines + out.tile_lines - 2);
        global_accesses_ +=
            in.bytes / 128 *
                (accesses_per_loaded_line * in.warp_lines + accesses_per_sector * in.warp_sectors) +
            out.bytes / 128 *
                (accesses_per_stored_line * out.warp_lines +
                 accesses_per_sector * out.warp_sectors);
        // Joined passes pay for these with their lines.
        double const half_filled = p.mirrors_columns() && !k_.joins() ? out.tile_sectors - 1 : 0;
        cache_time_ +=
            in.bytes * cache_read * (in.tile_sectors + line_weight * in.tile_lines) +
            out.bytes * cache_write *
                (out.tile_sectors + line_weight * out.tile_lines +
                 request_weight * out.warp_sectors + mirrored_write_weight * half_filled);
        double const read =
            &p == &k_.passes.front() ? 1 + per_read_segment * in.segments_per_line : 0;
        double const written = &p == &k_.passes.back()
                                   ? 1 + per_written_segment * out.segments_per_line +
                                         partial_write_weight * (out.tile_sectors - 1) +
                                         partial_request_weight * (out.warp_sectors - 1) +
                                         cut_sector_weight * out.cut_sectors
                                   : 0;
        memory_time_ += memory_access * (in.bytes * read + out.bytes * written);
    }

    /// What the assembler takes if it may is a regression, good to about 15 registers.
    void share_registers() {
        using namespace hopper;
        double const threads = real(k_.threads);
        bool const is_double = k_.passes.front().fp == precision::f64;
        double const wanted =
            29 + 1.06 * data_registers_ + (is_double ? 12 : 0) + extra_registers_ + 7 * joins_;
        double const warps = std::ceil(threads / warp);
        double const allowed = std::min(
            8 * std::floor(registers / std::ceil(warps * real(k_.resident_groups) / quarters) / 8),
            255.0);
        double const taken = std::min(allowed, 8 * std::ceil(wanted / 8));
        resident_ = std::max(
            1.0, std::floor(std::min(
                     {quarters * std::floor(registers / taken) / warps, most_threads / threads,
                      local_bytes / (real(k_.launched_local_bytes) + 1024), most_groups})));
        spill_time_ = spilled_register * (is_double ? 1 + double_spill_surcharge : 1) * threads *
                      std::max(0.0, wanted - 2 - allowed);
    }

    kernel const& k_;
    double joins_;
    double groups_per_block_ = 0; ///< Of K.
    double resident_ = 1;

    // Of a thread.
    double code_ = 0;
    double data_registers_ = 0;
    double extra_registers_ = 0;

    // Of the mean group.
    double instructions_ = 0; ///< Of warps.
    double local_accesses_ = 0;
    double latency_ = 0;
    double loads_ = 0; ///< That wait for each other.
    double spill_time_ = 0;
    double part_lines_ = 0;

    // Of one k.
    double footprint_ = 0;
    double global_accesses_ = 0;
    double cache_time_ = 0;
    double memory_time_ = 0; ///< If the cache held none of it.
};

} // namespace

double predicted_microseconds(kernel const& k, target const& on) {
    demand const asked(k, on);
    double product = 1;
    for (u64 const batch_count : on.batch_counts) {
        product *= asked.microseconds(batch_count);
    }
    return std::pow(product, 1 / real(on.batch_counts.size()));
}

double predicted_microseconds(std::span<kernel const* const> kernels) {
    double device = 0;
    for (kernel const* const k : kernels) {
        device += k->predicted_microseconds;
    }
    return std::cbrt(device * device * std::max(device, hopper::host_time * real(kernels.size())));
}

} // namespace fftrig
