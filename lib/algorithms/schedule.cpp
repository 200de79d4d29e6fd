#include "algorithms/schedule.hpp"

#include "algorithms/convolution.hpp"
#include "algorithms/root.hpp"
#include "core/device_limits.hpp"
#include "planner/joining.hpp"

#include <algorithm>

namespace fftrig {

namespace {

/// Fits the algorithms' passes into the limit on scratch, and into launches.
class scheduler {
  public:
    scheduler(problem const& p, target const& on)
        : problem_(p), on_(on), root_(root_of(p, on)), m_(root_.dimensions.front().extent),
          spectrum_(spectrum_of(root_.dimensions)) {
        // Beside a parked slab, the limit on scratch has room only for Bluestein's one array.
        if (root_.aliasing == aliasing::slabs && p.has_callbacks()) {
            on_.prefer.allow_resampling = false;
        }
        result_.fp = p.compute;
        result_.slab = pack(spectrum_, p.compute, 0).end;
    }

    schedule run() {
        solution whole = solve_for(root_, m_);
        if (whole.cost == impossible) {
            return std::move(result_);
        }
        u64 padded_points = problem_.middle_points();
        for (pass const& p : whole.passes) {
            if (p.filter && !p.filter->users) {
                padded_points = padded_points / p.filter->values.order * p.filter->values.columns;
            } else if (operation::resample const* const by = p.resampling()) {
                // The limit is then one and a half such rows, or three if they stay real.
                padded_points =
                    padded_points / by->shape.length() * (by->shape.plain_length() * 3 / 4);
            }
        }
        result_.least_scratch_limit = 2 * padded_points;
        // Chunks of K keep whole rows of M, so one k may take the share of a few.
        u64 const share = std::min(result_.slab * on_.batches.first,
                                   on_.prefer.scratch_bytes / complex_bytes(result_.fp));
        limit_ = std::max({result_.slab, share, result_.least_scratch_limit});

        if (whole.scratch_end <= limit_) {
            add_phase(std::move(whole), 0, m_, m_);
        } else if (root_.aliasing != aliasing::slabs) {
            add_chunks(root_, 0, limit_);
        } else if (!problem_.out.callback.empty() ||
                   (problem_.has_callbacks() && root_.is_transposed)) {
            add_chunks_of_parked_slabs(std::max(result_.slab / 4, padded_points));
        } else if (output_has_the_complex_bytes()) {
            add_chunks_of_separated_rows(root_.out_is_writable);
        } else {
            add_chunks_for_each_placement();
        }
        for (walk& w : result_.walks) {
            if (u64 const elements = w.scratch_per_k + w.parked_per_k; elements > 0) {
                w.most_k = std::min(w.most_k, on_.prefer.scratch_bytes /
                                                  (elements * complex_bytes(result_.fp)));
            }
        }
        return std::move(result_);
    }

  private:
    /// For so many m, in running order.
    [[nodiscard]] solution solve_for(subproblem p, u64 m) const {
        p.dimensions.front().extent = m;
        solution found = p.is_transposed ? solve(p, on_) : solve_any(p, on_);
        if (p.is_transposed) {
            found.passes = transposed(std::move(found.passes));
        }
        return found;
    }

    [[nodiscard]] subproblem between(view time, view frequency, aliasing how, bool writable) const {
        subproblem p = root_;
        p.in = std::move(time);
        p.out = std::move(frequency);
        p.aliasing = how;
        p.out_is_writable = writable;
        return p;
    }

    /// Covers m from `begin` on with the widest chunks whose scratch is within the budget.
    void add_chunks(subproblem const& p, u64 begin, u64 budget) {
        u64 chunk = m_ - begin;
        solution found = solve_for(p, chunk);
        for (u64 count = 1; chunk > 1 && found.scratch_end > budget;) {
            count = std::max(count + 1, count * found.scratch_end / budget);
            chunk = ceil_div(m_ - begin, count);
            found = solve_for(p, chunk);
        }
        u64 const covered = m_ - (m_ - begin) % chunk;
        add_phase(std::move(found), begin, covered, chunk);
        if (covered < m_) {
            add_chunks(p, covered, budget);
        }
    }

    /// Separating the rows writes to those bytes, which must then be ours to write.
    [[nodiscard]] bool output_has_the_complex_bytes() const {
        auto const& axes = problem_.axes;
        axis const& rows = *std::ranges::find(axes, axis_role::halved, &axis::role);
        bool const same_bytes = rows.length % 2 == 0 && axes[0].out_stride == 1 &&
                                static_cast<u64>(rows.out_stride) == m_;
        return !root_.is_transposed || problem_.placement == placement::in_place || same_bytes;
    }

    /// In place the rows can be separated, and out of place they need not be.
    void add_chunks_for_each_placement() {
        serves_ = placement::out_of_place;
        add_chunks(between(root_.in, root_.out, aliasing::none, false), 0, limit_);
        serves_ = placement::in_place;
        add_chunks_of_separated_rows(true);
    }

    /// Behind a callback, any store may destroy any input of its slab. So the slab's spectrum waits
    /// in the workspace, where the chunks read or write it.
    void add_chunks_of_parked_slabs(u64 budget) {
        view parked = pack(spectrum_, result_.fp, 0).view;
        parked.at = {buffer::parked, 0, 1, 0};
        result_.walks.push_back({.parked_per_k = result_.slab});
        if (root_.is_transposed) {
            add_phase({1, {copy(spectrum_, root_.out, parked)}}, 0, m_, m_);
        }
        add_chunks(between(root_.in, parked, aliasing::none, true), 0, budget);
        if (!root_.is_transposed) {
            add_phase({1, {copy(spectrum_, parked, root_.out)}}, 0, m_, m_);
        }
    }

    /// Shared slabs cannot be taken a few m at a time. So each m's reals are moved, through
    /// scratch, into its own complex elements, or for complex to real out of them.
    void add_chunks_of_separated_rows(bool writable) {
        view const& bins = root_.out;
        view separated{{buffer::output, 0, 2 * bins.at.m_stride, 2 * bins.at.k_stride},
                       root_.in.element};
        std::vector<dimension> reals = spectrum_;
        for (std::size_t i = 0; i < reals.size(); ++i) {
            label const along = reals[i].label;
            reals[i].extent = root_.dimensions[i].extent;
            if (root_.dimensions[i].role == role::halved) {
                separated = with(separated, operation::pair{{along, 1}, 2 * bins.address[along]});
            } else {
                separated.address.set(along, 2 * bins.address[along]);
            }
        }
        scratch_area packed = pack(reals, result_.fp, 0, true);
        auto const move = [&](view const& from, view const& to) {
            add_phase(
                {2, {copy(reals, from, packed.view), copy(reals, packed.view, to)}, packed.end}, 0,
                m_, m_);
        };

        if (!root_.is_transposed) {
            move(root_.in, separated);
        }
        add_chunks(between(separated, bins, aliasing::transforms, writable), 0, limit_);
        if (root_.is_transposed) {
            move(separated, root_.in);
        }
    }

    [[nodiscard]] pass copy(std::vector<dimension> shape, view from, view to) const {
        return {root_.fp, root_.sign, std::move(shape), std::move(from), std::move(to)};
    }

    /// Gives the pass its places in scratch and among the chirps.
    void place(pass& p, u64 scratch_per_k) {
        for (view* const v : {&p.in, &p.out}) {
            if (v->at.where == buffer::scratch) {
                v->address.set(p.dimensions.back().label,
                               scratch_per_k * complex_bytes(p.fp) / v->stored().bytes());
            }
            for (operation::any& each : v->operations) {
                if (auto* const chirp = std::get_if<operation::chirp>(&each)) {
                    chirp->offset = result_.chirps.add(chirp->values);
                }
            }
        }
        if (p.filter && !p.filter->users) {
            u64 const known = result_.chirps.size();
            p.filter->offset = result_.chirps.add(p.filter->values);
            if (result_.chirps.size() > known) {
                for (pass const& each : filter_setup(*p.filter, p.fp, on_)) {
                    result_.setup.push_back(sketch_kernel({&each, 1}, on_));
                }
            }
        }
    }

    void add_phase(solution found, u64 m_begin, u64 m_end, u64 m_chunk) {
        for (pass& p : found.passes) {
            place(p, found.scratch_end);
        }
        if (result_.walks.empty() || result_.walks.back().parked_per_k == 0) {
            result_.walks.push_back({.serves = serves_});
        }
        walk& w = result_.walks.back();
        w.scratch_per_k = std::max(w.scratch_per_k, found.scratch_end);
        w.phases.push_back({sketch_kernels(found.passes, root_.aliasing != aliasing::slabs, on_),
                            m_begin, m_end, m_chunk});
        for (kernel const& k : w.phases.back().kernels) {
            // Some drivers count a launch's work items in 32 bits.
            u64 const launchable = (u64{1} << 31) / (k.grid().groups(1) * k.threads);
            tiled_pass const& first = k.passes.front();
            w.k_step = std::max(w.k_step, first.stages.front().rows);
            w.most_k = std::min(w.most_k, launchable * first.block(first.dimensions.size() - 1));
        }
    }

    problem const& problem_;
    target on_;
    subproblem root_;
    u64 m_;
    std::vector<dimension> spectrum_;
    u64 limit_ = 0; ///< On the scratch of one k.
    placement serves_ = placement::either;
    schedule result_;
};

} // namespace

schedule sketch_schedule(problem const& p, target const& on) {
    require_plausible(on.device);
    if (std::any_of(p.axes.begin(), p.axes.end() - 1,
                    [](axis const& a) { return a.length == 0; })) {
        return {.fp = p.compute};
    }
    return scheduler(p, on).run();
}

} // namespace fftrig
