#include "planner/schedule.hpp"

#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"
#include "fftrig/layout.hpp"
#include "planner/chunk_plan.hpp"
#include "planner/fusion.hpp"

#include <algorithm>

namespace fftrig {

namespace {

class scheduler {
  public:
    scheduler(configuration const& cfg, target const& on)
        : cfg_(cfg), on_(on), batch_count_(cfg.shape[cfg.dim + 1]) {
        result_.fp = cfg.fp;
        result_.batch_count = batch_count_;
    }

    schedule run() {
        ends const e = ends_of(cfg_);
        chunk_plan const whole(cfg_, cfg_.shape[0], e, on_);
        padded_points_ = whole.padded_points();
        if (whole.scratch_per_k() <= scratch_limit(1)) {
            add_phase(whole.passes(result_.chirps, setup_), 0, cfg_.shape[0], cfg_.shape[0],
                      whole.scratch_per_k());
        } else if (!e.shared_slabs) {
            add_chunks(0, e, scratch_limit(1));
        } else if (cfg_.callbacks.store_function != nullptr ||
                   (cfg_.callbacks && cfg_.type == transform_type::c2r)) {
            add_chunks_of_parked_slabs(e);
        } else if (output_has_the_complex_bytes()) {
            add_chunks_of_separated_rows(e);
        } else {
            add_chunks_for_each_placement(e);
        }
        for (transfer const& t : setup_) {
            result_.setup.push_back({plan_kernel(t.problem, on_), t.from, t.to});
        }
        return std::move(result_);
    }

  private:
    [[nodiscard]] u64 complex_slab() const {
        return slab_size(leg_builder(cfg_).spectrum_shape(), cfg_.dim);
    }

    /// The larger side or two padded transforms, in complex elements.
    [[nodiscard]] u64 scratch_limit(u64 batch_count) const {
        return std::max(complex_slab() * batch_count, 2 * padded_points_);
    }

    /// Covers m from `begin` on with the widest chunks whose scratch is within the budget.
    void add_chunks(u64 begin, ends const& e, u64 budget) {
        u64 const end = cfg_.shape[0];
        u64 chunk = end - begin;
        chunk_plan plan(cfg_, chunk, e, on_);
        for (u64 count = 1; chunk > 1 && plan.scratch_per_k() > budget;) {
            count = std::max(count + 1, count * plan.scratch_per_k() / budget);
            chunk = ceil_div(end - begin, count);
            plan = chunk_plan(cfg_, chunk, e, on_);
        }
        u64 const covered = end - (end - begin) % chunk;
        add_phase(plan.passes(result_.chirps, setup_), begin, covered, chunk, plan.scratch_per_k());
        if (covered < end) {
            add_chunks(covered, e, budget);
        }
    }

    /// Separating the rows writes to those bytes, which must then be ours to write.
    [[nodiscard]] bool output_has_the_complex_bytes() const {
        bool const same_bytes =
            cfg_.shape[1] % 2 == 0 && cfg_.ostride[0] == 1 && cfg_.ostride[1] == cfg_.shape[0];
        return cfg_.type == transform_type::r2c || cfg_.placement == placement::in_place ||
               same_bytes;
    }

    /// In place the rows can be separated, and out of place they need not be.
    void add_chunks_for_each_placement(ends e) {
        serves_ = placement::out_of_place;
        add_chunks(0, {e.time, e.frequency, false, false, false}, scratch_limit(1));
        serves_ = placement::in_place;
        e.frequency_is_writable = true;
        add_chunks_of_separated_rows(e);
    }

    /// Behind a callback, any store may destroy any input of its slab. So the slab's spectrum waits
    /// in the workspace, where the chunks read or write it.
    void add_chunks_of_parked_slabs(ends const& e) {
        leg_builder const legs(cfg_);
        tensor parked = packed_scratch(legs.spectrum_shape(), cfg_.dim, 0, complex_slab());
        parked.at = {buffer::parked, 0, 1, 0};
        u64 const m = cfg_.shape[0];
        if (cfg_.type == transform_type::c2r) {
            add_phase({legs.copy(e.frequency, parked)}, 0, m, m, 0);
        }
        add_chunks(0, {e.time, parked, false, false, true},
                   std::max(complex_slab() / 4, padded_points_));
        if (cfg_.type == transform_type::r2c) {
            add_phase({legs.copy(parked, e.frequency)}, 0, m, m, 0);
        }
        share_one_walk_over_k();
    }

    /// Gives all phases the same chunks of K, and puts the parked slabs after their scratch.
    void share_one_walk_over_k() {
        u64 own = 0;
        u64 most = batch_count_;
        for (phase const& p : result_.phases) {
            own = std::max(own, p.scratch_per_k);
            most = std::min(most, p.k_chunk);
        }
        u64 const chunk = k_chunk(most, own + complex_slab());
        for (phase& p : result_.phases) {
            p.continues = &p != &result_.phases.front();
            p.k_chunk = chunk;
            p.scratch_per_k = own + complex_slab();
            for (step& s : p.steps) {
                for (operand* const o : {&s.from, &s.between, &s.to}) {
                    o->offset += o->where == buffer::parked ? own * chunk : 0;
                }
            }
        }
    }

    /// Shared slabs cannot be taken a few m at a time. So each m's reals are moved, through
    /// scratch, into its own complex elements, or for complex to real out of them.
    void add_chunks_of_separated_rows(ends const& e) {
        tensor separated = e.frequency;
        separated.access = {.real = true, .paired = true};
        separated.at = {buffer::output, 0, 2 * e.frequency.at.m_stride,
                        2 * e.frequency.at.k_stride};
        for (u64& stride : separated.stride) {
            stride *= 2;
        }
        u64 const slab = ceil_div(slab_size(cfg_.shape, cfg_.dim), 2);
        tensor parked = packed_scratch(cfg_.shape, cfg_.dim, 0, 2 * slab);
        parked.access.real = true;
        auto const move = [&](tensor const& from, tensor const& to) {
            leg_builder const legs(cfg_);
            add_phase({legs.copy(from, parked), legs.copy(parked, to)}, 0, cfg_.shape[0],
                      cfg_.shape[0], slab);
        };

        if (cfg_.type == transform_type::r2c) {
            move(e.time, separated);
        }
        add_chunks(0, {separated, e.frequency, true, false, e.frequency_is_writable},
                   scratch_limit(1));
        if (cfg_.type == transform_type::c2r) {
            move(separated, e.time);
        }
    }

    void add_phase(std::vector<transfer> const& passes, u64 m_begin, u64 m_end, u64 m_chunk,
                   u64 scratch_per_k) {
        bool const m_is_independent = !ends_of(cfg_).shared_slabs;
        phase p{plan_steps(passes, m_is_independent, on_),
                m_begin,
                m_end,
                m_chunk,
                batch_count_,
                scratch_per_k};
        for (step const& s : p.steps) {
            kernel const& k = s.kernel;
            // Some drivers count a launch's work items in 32 bits.
            u64 const launchable = (u64{1} << 31) / (k.groups(1) * k.threads);
            p.k_chunk = std::min(p.k_chunk, launchable * k.block(k.problem.dimensions.size() - 1));
        }
        p.k_chunk = k_chunk(p.k_chunk, scratch_per_k);
        p.serves = serves_;
        result_.phases.push_back(std::move(p));
    }

    /// Even chunks of K, of at most `most`, whose scratch is within the limit.
    [[nodiscard]] u64 k_chunk(u64 most, u64 scratch_per_k) const {
        if (scratch_per_k > 0) {
            u64 const bytes = scratch_per_k * complex_bytes(cfg_.fp);
            most = std::min({most, on_.prefer.scratch_bytes / bytes,
                             scratch_limit(batch_count_) / scratch_per_k});
        }
        return ceil_div(batch_count_, ceil_div(batch_count_, std::max<u64>(most, 1)));
    }

    configuration const& cfg_;
    target const& on_;
    u64 batch_count_;
    u64 padded_points_ = 0;
    placement serves_ = placement::either;
    std::vector<transfer> setup_;
    schedule result_;
};

} // namespace

u64 schedule::scratch_bytes() const {
    u64 elements = 0;
    for (phase const& p : phases) {
        elements = std::max(elements, p.scratch_per_k * p.k_chunk);
    }
    return elements * complex_bytes(fp);
}

bool may_run_in_place(configuration const& cfg) {
    return cfg.placement != placement::out_of_place && strides_allow_in_place(cfg);
}

schedule make_schedule(configuration const& cfg, target const& on) {
    validate(cfg);
    if (on.device.max_work_group_size == 0) {
        throw bad_configuration(concat("the device ", on.device.to_string(), " has no work items"));
    }
    if (output_layout(cfg).size() == 0) {
        return {.fp = cfg.fp};
    }
    return scheduler(cfg, on).run();
}

schedule make_schedule(configuration const& cfg, device_info const& device) {
    validate(cfg);
    return make_schedule(cfg, {device, cfg.fp, default_preferences(cfg, device)});
}

} // namespace fftrig
