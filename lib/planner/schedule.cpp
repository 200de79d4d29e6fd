#include "planner/schedule.hpp"

#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"
#include "fftrig/layout.hpp"
#include "planner/fusion.hpp"

#include <algorithm>

namespace fftrig {

namespace {

u64 slab_size(tensor_extents const& shape, unsigned dim) {
    u64 size = 1;
    for (unsigned i = 0; i <= dim; ++i) {
        size *= shape[i];
    }
    return size;
}

tensor packed_scratch(tensor_extents const& shape, unsigned dim, u64 offset, u64 k_stride) {
    tensor t{{buffer::scratch, offset}, default_istride(dim, shape, transform_type::c2c, false)};
    t.stride[dim + 1] = k_stride;
    return t;
}

tensor user_tensor(configuration const& cfg, buffer where) {
    bool const input = where == buffer::input;
    side_layout const side = input ? input_layout(cfg) : output_layout(cfg);
    char const* const callback = input ? cfg.callbacks.load_function : cfg.callbacks.store_function;
    tensor t{{where, 0, side.stride[0], side.stride[cfg.dim + 1]}, side.stride};
    t.access.real = !side.is_complex;
    t.access.callback = callback != nullptr ? callback : "";
    t.access.may_be_unaligned = side.is_complex && cfg.type != transform_type::c2c &&
                                may_run_in_place(cfg) && callback == nullptr;
    t.access.scale = input ? 1 : output_factor(cfg);
    return t;
}

configuration with_m(configuration cfg, u64 m) {
    cfg.shape[0] = m;
    return cfg;
}

/// The user's tensors, as the two ends of the way from time to frequency.
struct ends {
    tensor time;
    tensor frequency;
    bool may_alias;
    /// In place, the reals of one m lie in the complex elements of others.
    bool shared_slabs;
    /// The frequency side may hold results between passes.
    bool frequency_is_writable;
};

ends ends_of(configuration const& cfg) {
    bool const backwards = cfg.type == transform_type::c2r;
    ends e{user_tensor(cfg, backwards ? buffer::output : buffer::input),
           user_tensor(cfg, backwards ? buffer::input : buffer::output), may_run_in_place(cfg),
           false, false};
    e.shared_slabs = e.may_alias && cfg.type != transform_type::c2c && cfg.shape[0] > 1 &&
                     e.time.stride[0] == e.frequency.stride[0];
    e.frequency_is_writable = backwards ? cfg.placement == placement::in_place && !cfg.callbacks
                                        : e.frequency.access.callback.empty();
    return e;
}

/// Decides where the data lies between the passes, for a chunk of `m` values of m.
class chunk_plan {
  public:
    chunk_plan(configuration const& cfg, u64 m, ends const& e, target const& on)
        : cfg_(with_m(cfg, m)), ends_(e), legs_(cfg_), route_(choose_route(cfg_, on)) {
        leg const& first = route_.front();
        bool const exposed = e.shared_slabs && first.how == leg::kind::on_chip;
        whole_slabs_ = exposed && m * leg_slots(cfg_, 1, first.last_axis, on) <=
                                      on.device.local_memory_size / complex_bytes(cfg_.fp);
        bool const detour = exposed && !whole_slabs_;
        ends_with_copy_ = detour && route_.size() == 1;
        if (detour || (route_.size() > 1 && !e.frequency_is_writable)) {
            rest_size_ = slab_size(legs_.spectrum_shape(), cfg_.dim);
        }
        for (std::size_t i = 0; i < route_.size(); ++i) {
            if (needs_work_area(i)) {
                work_size_ = std::max(work_size_, slab_size(legs_.work_shape(route_[i]), cfg_.dim));
            }
        }
    }

    [[nodiscard]] u64 scratch_per_k() const { return rest_size_ + work_size_; }

    /// The points of one transform, with Bluestein's padding.
    [[nodiscard]] u64 padded_points() const {
        u64 points = points_per_transform(cfg_);
        for (leg const& l : route_) {
            if (l.how == leg::kind::bluestein) {
                points = points / cfg_.shape[l.first_axis] * product(l.factors);
            }
        }
        return points;
    }

    [[nodiscard]] std::vector<transfer> passes(table_set& chirps,
                                               std::vector<transfer>& setup) const {
        bool const backwards = cfg_.type == transform_type::c2r;
        std::vector<transfer> all;
        auto const append = [&](std::vector<transfer> const& more) {
            all.insert(backwards ? all.begin() : all.end(), more.begin(), more.end());
        };
        for (std::size_t i = 0; i < route_.size(); ++i) {
            leg const& l = route_[i];
            tensor const from = i == 0 ? ends_.time : resting_place();
            tensor const to = reaches_frequency(i) ? ends_.frequency : resting_place();
            tensor const work = needs_work_area(i) ? packed_scratch(legs_.work_shape(l), cfg_.dim,
                                                                    rest_size_, scratch_per_k())
                                                   : unscaled(to);
            if (l.how == leg::kind::on_chip) {
                append(legs_.on_chip(l, from, to, whole_slabs_ && i == 0));
            } else if (l.how == leg::kind::split) {
                append(legs_.split(l, from, work, to));
            } else {
                append(legs_.bluestein(l, from, work, to, chirps, setup));
            }
        }
        if (ends_with_copy_) {
            append({backwards ? legs_.copy(ends_.frequency, resting_place())
                              : legs_.copy(resting_place(), ends_.frequency)});
        }
        return all;
    }

  private:
    static tensor unscaled(tensor t) {
        t.access.scale = 1;
        return t;
    }

    [[nodiscard]] bool reaches_frequency(std::size_t i) const {
        return i + 1 == route_.size() && !ends_with_copy_;
    }

    /// Where the tensor lies between two legs.
    [[nodiscard]] tensor resting_place() const {
        return rest_size_ > 0 ? packed_scratch(legs_.spectrum_shape(), cfg_.dim, 0, scratch_per_k())
                              : unscaled(ends_.frequency);
    }

    /// A complex split can work in its destination, if that is writable and is not its source.
    [[nodiscard]] bool needs_work_area(std::size_t i) const {
        if (route_[i].how != leg::kind::split) {
            return route_[i].how == leg::kind::bluestein;
        }
        if (i > 0 || cfg_.type != transform_type::c2c) {
            return true;
        }
        bool const into_scratch = !reaches_frequency(i) && rest_size_ > 0;
        return !into_scratch && (ends_.may_alias || !ends_.frequency_is_writable);
    }

    configuration cfg_;
    ends ends_;
    leg_builder legs_;
    std::vector<leg> route_;
    bool whole_slabs_ = false;
    bool ends_with_copy_ = false;
    u64 rest_size_ = 0;
    u64 work_size_ = 0;
};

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
        if (!e.shared_slabs) {
            add_chunks(0, cfg_.shape[0], e);
        } else if (whole.scratch_per_k() <= scratch_limit(1) || !can_separate_rows()) {
            add_phase(whole.passes(result_.chirps, setup_), 0, cfg_.shape[0], cfg_.shape[0],
                      whole.scratch_per_k());
        } else {
            add_chunks_of_separated_rows(e);
        }
        for (transfer const& t : setup_) {
            result_.setup.push_back({plan_kernel(t.problem, on_), t.from, t.to});
        }
        return std::move(result_);
    }

  private:
    /// The larger side or two padded transforms, in complex elements.
    [[nodiscard]] u64 scratch_limit(u64 batch_count) const {
        u64 const slab = slab_size(leg_builder(cfg_).spectrum_shape(), cfg_.dim);
        return std::max(slab * batch_count, 2 * padded_points_);
    }

    /// Covers a range of m with the widest chunks whose scratch is within the limit.
    void add_chunks(u64 begin, u64 end, ends const& e) {
        u64 chunk = end - begin;
        chunk_plan plan(cfg_, chunk, e, on_);
        for (u64 count = 1; chunk > 1 && plan.scratch_per_k() > scratch_limit(1);) {
            count = std::max(count + 1, count * plan.scratch_per_k() / scratch_limit(1));
            chunk = ceil_div(end - begin, count);
            plan = chunk_plan(cfg_, chunk, e, on_);
        }
        u64 const covered = end - (end - begin) % chunk;
        add_phase(plan.passes(result_.chirps, setup_), begin, covered, chunk, plan.scratch_per_k());
        if (covered < end) {
            add_chunks(covered, end, e);
        }
    }

    /// Separating the rows writes to the complex elements' bytes, which must be ours to write.
    [[nodiscard]] bool can_separate_rows() const {
        bool const same_bytes =
            cfg_.shape[1] % 2 == 0 && cfg_.ostride[0] == 1 && cfg_.ostride[1] == cfg_.shape[0];
        return !cfg_.callbacks && (cfg_.type == transform_type::r2c ||
                                   cfg_.placement == placement::in_place || same_bytes);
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
        add_chunks(0, cfg_.shape[0],
                   {separated, e.frequency, true, false, e.frequency_is_writable});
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
        if (scratch_per_k > 0) {
            u64 const bytes = scratch_per_k * complex_bytes(cfg_.fp);
            p.k_chunk = std::min(p.k_chunk, on_.prefer.scratch_bytes / bytes);
            p.k_chunk = std::min(p.k_chunk, scratch_limit(batch_count_) / scratch_per_k);
        }
        p.k_chunk = ceil_div(batch_count_, ceil_div(batch_count_, std::max<u64>(p.k_chunk, 1)));
        result_.phases.push_back(std::move(p));
    }

    configuration const& cfg_;
    target const& on_;
    u64 batch_count_;
    u64 padded_points_ = 0;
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
