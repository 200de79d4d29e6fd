#include "codegen/emit_pass.hpp"

#include "codegen/butterfly.hpp"
#include "codegen/untangle.hpp"

#include <algorithm>

namespace fftrig {

namespace {

using ir::complex;
using ir::complex_vector;
using ir::condition;
using ir::index;

class pass_emitter {
  public:
    pass_emitter(ir::builder& b, tiled_pass const& k, index const& group, data_port const& from,
                 data_port const& to)
        : k_(k), b_(b), place_(b, k, group, to), tile_(b, k), in_(b, k, side::in, from),
          out_(b, k, side::out, to), to_(to) {
        if (to.scale) {
            place_scale();
        }
    }

    void run() {
        prefetch_taps();
        for (stage const& s : k_.stages) {
            if (!reads_global(s) && k_.threads > 1) {
                b_.barrier();
            }
            bool const resamples = reads_global(s) && s.is_copy() && k_.resampling() != nullptr;
            for_my_tasks(b_, k_, s, place_, [&](std::vector<task> const& tasks) {
                resamples ? emit_resampling(s, tasks) : emit(s, tasks, in_);
            });
        }
    }

  private:
    /// A CPU's vectors are scaled for nothing while their loads wait for memory. Elsewhere a few
    /// twiddles cost less to scale than every output.
    void place_scale() {
        scales_input_ = k_.lanes > 1 && !k_.stages.front().untangles();
        for (stage const& s : k_.stages) {
            if (s.what == action::butterfly && k_.twiddle_span(s) > 1 && !scales_input_) {
                scaling_stage_ = &s;
            }
        }
        scale_ = scales_input_ || scaling_stage_ != nullptr ? out_.take_scale() : scale_;
    }

    [[nodiscard]] bool reads_global(stage const& s) const { return &s == &k_.stages.front(); }
    [[nodiscard]] bool writes_global(stage const& s) const { return &s == &k_.stages.back(); }
    [[nodiscard]] bool backwards() const { return k_.time_side() == side::out; }

    /// A thread has few new samples under way, too few for columns that come from memory. The tiles
    /// beside this one ask for the rest of each line.
    void prefetch_taps() {
        if (k_.resampling() == nullptr || k_.in.moves_pointer() || k_.in.element.is_split ||
            k_.in.find<operation::pad>() != nullptr || k_.threads == 1 ||
            k_.out.find<operation::twiddle>() == nullptr || k_.stages.front().digits.empty()) {
            return;
        }
        stage first_column{.what = action::copy_time};
        for (std::size_t i = 0; i < k_.factors.size(); ++i) {
            if (i != k_.stages.front().digits.front().along) {
                first_column.digits.push_back(
                    {task_digit::kind::coordinate, i, 0, k_.factors[i].length});
            }
        }
        for_my_tasks(b_, k_, first_column, place_, [&](std::vector<task> const& tasks) {
            task const& j = tasks.front();
            b_.branch(j.valid,
                      [&] { in_.prefetch_taps(global_line(first_column, j, side::in).first); });
        });
    }

    /// Few tasks lie at the ends of a row or of the batch, so their code is short and that of the
    /// others is fast.
    void emit_resampling(stage const& s, std::vector<task> const& tasks) {
        index const rows = s.rows > 1 ? place_.filled(k_.factors.back().dimension) : 1;
        auto const in_row = [&](task j, index const& row) {
            if (s.rows > 1) {
                j.coordinates.back() = row;
            }
            j.valid = j.active = true;
            return j;
        };
        condition are_inside = !(rows < s.rows);
        std::vector<task> all_rows;
        for (task const& j : tasks) {
            are_inside =
                are_inside & j.valid & in_.is_far_from_ends(global_line(s, j, side::in).first);
            for (u64 row = 0; row < s.rows; ++row) {
                all_rows.push_back(in_row(j, row));
            }
        }
        b_.branch(are_inside, [&] {
            global_view inner = in_.far_from_ends();
            emit(s, all_rows, inner);
        });
        b_.branch(!are_inside, [&] {
            for (task const& j : tasks) {
                b_.repeat(s.rows, [&](index const& row) {
                    b_.branch(j.valid & (row < rows), [&] { emit(s, {in_row(j, row)}, in_); });
                });
            }
        });
    }

    /// Loads go first, so that their latencies overlap. A task that only some threads have reads
    /// the tile within its branch, where its values need no stand-ins.
    void emit(stage const& s, std::vector<task> tasks, global_view& in) {
        if (s.untangles()) {
            untangler stage_of_bins(b_, k_, place_, reads_global(s) ? in : out_);
            return s.is_paired ? stage_of_bins.emit_paired(
                                     s, tasks,
                                     [&](complex_vector x, index const& column, int sign) {
                                         return twiddled_at(s, column, std::move(x), sign);
                                     })
                               : stage_of_bins.emit(s, tasks);
        }
        for (task& j : tasks) {
            side const end = reads_global(s) ? side::in : side::out;
            j.valid = j.valid & is_own_column(k_, place_.point_of(j, end), end);
        }
        auto const fetches_early = [&](task const& j) {
            return reads_global(s) || j.active.always();
        };
        std::vector<complex_vector> fetched;
        fetched.reserve(tasks.size());
        for (task const& j : tasks) {
            fetched.push_back(fetches_early(j) ? fetch(s, j, in) : complex_vector{});
        }
        for (std::size_t i = 0; i < tasks.size(); ++i) {
            task const& j = tasks[i];
            b_.branch(writes_global(s) ? j.valid : j.active, [&] {
                store(
                    s, j,
                    compute(s, j, prepare(s, j, fetches_early(j) ? fetched[i] : fetch(s, j, in))));
            });
        }
    }

    // Moving data.

    /// Whether the stage's values on that side of it are the reals of a Hermitian factor.
    [[nodiscard]] bool holds_reals(stage const& s, side end) const {
        return !s.is_copy() && k_.factors[s.along].hermitian && end == k_.time_side();
    }

    [[nodiscard]] u64 value_count(stage const& s, side end) const {
        return s.is_copy() || holds_reals(s, end) ? s.radix : k_.factors[s.along].slots(s.level);
    }

    /// The coordinate of a butterfly's element along the stage's own factor.
    [[nodiscard]] index own_coordinate(stage const& s, task const& j, u64 i) const {
        return j.coordinates[s.along] + i * product_after(k_.factors[s.along].radices, s.level);
    }

    /// Whether the stage is the first (at its input) or the last (at its output) of a convolution.
    [[nodiscard]] bool is_edge(stage const& s, side end) const {
        return !s.is_copy() && k_.factors[s.along].is_convolution() && s.level == 0 &&
               s.what != (end == side::in ? action::ascend : action::descend);
    }

    /// False for Bluestein's padding, which is zero on the way in and unwanted on the way out.
    [[nodiscard]] condition is_data(stage const& s, task const& j, u64 i, side end) const {
        return is_edge(s, end) ? own_coordinate(s, j, i) < k_.factors[s.along].length : true;
    }

    [[nodiscard]] line global_line(stage const& s, task const& j, side end) const {
        line l{mirror_columns(k_, place_.point_of(j, end))};
        if (s.is_copy()) {
            l.first[k_.factors.empty() ? 0 : k_.factors.front().dimension] += j.bin;
        } else {
            factor const& own = k_.factors[s.along];
            l.dimension = own.dimension;
            l.step = k_.weight(own, end) * product_after(own.radices, s.level);
        }
        return l;
    }

    complex_vector fetch(stage const& s, task const& j, global_view& in) {
        complex_vector x(value_count(s, side::in));
        if (reads_global(s)) {
            line const l = global_line(s, j, side::in);
            for (u64 i = 0; i < x.size(); ++i) {
                x[i] = in.fetch(l[i], j.valid & is_data(s, j, i, side::in));
            }
        } else if (s.is_copy()) {
            x[0] = tile_.fetch_copy(s, j);
        } else if (holds_reals(s, side::in)) {
            for (u64 i = 0; i + 1 < x.size(); i += 2) {
                complex const pair = tile_.load(tile_.element(s, j, i / 2));
                x[i].re = pair.re;
                x[i + 1].re = pair.im;
            }
            if (x.size() % 2 == 1) {
                index const last = tile_.element(s, j, x.size() / 2) * 2;
                x.back() = b_.load(ir::local_memory, ir::type::real, last);
            }
        } else {
            for (u64 i = 0; i < x.size(); ++i) {
                x[i] = tile_.load(tile_.element(s, j, i), is_data(s, j, i, side::in));
            }
        }
        return x;
    }

    complex_vector prepare(stage const& s, task const& j, complex_vector const& x) {
        if (reads_global(s)) {
            complex_vector input = in_.prepare(global_line(s, j, side::in), x);
            for (complex& value : input) {
                value = scales_input_ ? value * scale_ : value;
            }
            return input;
        }
        return s.is_copy() ? complex_vector{tile_.prepare_copy(s, j, x[0])} : x;
    }

    void store(stage const& s, task const& j, complex_vector y) {
        y.resize(value_count(s, side::out));
        std::vector<condition> wanted;
        wanted.reserve(y.size());
        for (u64 i = 0; i < y.size(); ++i) {
            wanted.push_back(is_data(s, j, i, side::out));
        }
        if (writes_global(s)) {
            line where = global_line(s, j, side::out);
            where.is_turned = j.is_turned;
            out_.write(where, y, wanted);
        } else if (s.is_copy()) {
            tile_.store_copy(s, j, y[0]);
        } else if (holds_reals(s, side::out)) {
            y.emplace_back();
            for (u64 i = 0; i + 1 < y.size(); i += 2) {
                tile_.store(tile_.element(s, j, i / 2), {y[i].re, y[i + 1].re});
            }
        } else {
            for (u64 i = 0; i < y.size(); ++i) {
                tile_.store(tile_.element(s, j, i), y[i], wanted[i]);
            }
        }
    }

    // Arithmetic.

    complex_vector compute(stage const& s, task const& j, complex_vector x) {
        if (s.is_copy()) {
            return x;
        }
        int const sign = k_.sign;
        if (s.what == action::butterfly) {
            return backwards() ? butterfly(completed(twiddled(s, j, x, sign), s.radix), sign)
                               : twiddled(s, j, kept(s, butterfly(x, sign)), sign);
        }

        // Rader's sum is a correlation, which two transforms of one sign give in natural order.
        method const how = k_.factors[s.along].how;
        int const down = how == method::filter ? sign : -1;
        int const up = how == method::rader ? down : -down;
        x = chirped(s, j, x, side::in);
        if (s.what == action::descend) {
            return twiddled(s, j, butterfly(x, down), down);
        }
        x = s.what == action::filter ? filtered(s, j, butterfly(x, down)) : twiddled(s, j, x, up);
        return chirped(s, j, butterfly(x, up), side::out);
    }

    [[nodiscard]] complex_vector kept(stage const& s, complex_vector y) const {
        y.resize(value_count(s, side::out));
        return y;
    }

    /// Restores the half of a Hermitian factor that is not kept.
    static complex_vector completed(complex_vector x, u64 radix) {
        for (u64 i = x.size(); i < radix; ++i) {
            x.push_back(conj(x[radix - i]));
        }
        return x;
    }

    complex_vector twiddled(stage const& s, task const& j, complex_vector x, int sign) {
        factor const& own = k_.factors[s.along];
        index column;
        for (std::size_t level = s.level + 1; level < j.levels.size(); ++level) {
            column += j.levels[level] * product_after(own.radices, level);
        }
        for (std::size_t i = s.along + 1; i < k_.factors.size(); ++i) {
            if (k_.factors[i].dimension == own.dimension) {
                column += j.coordinates[i] * k_.factors[i].time_weight;
            }
        }
        return twiddled_at(s, column, std::move(x), sign);
    }

    complex_vector twiddled_at(stage const& s, index const& column, complex_vector x, int sign) {
        if (k_.twiddle_span(s) == 1) {
            return x;
        }
        std::vector<u64> const powers = tabulated_powers(x.size(), k_.twiddle_base);
        bool const scales = &s == scaling_stage_;
        complex_vector w(x.size());
        x[0] = scales ? x[0] * scale_ : x[0];
        for (u64 i = 1; i < x.size(); ++i) {
            auto const row = static_cast<u64>(std::upper_bound(powers.begin(), powers.end(), i) -
                                              powers.begin() - 1);
            complex const loaded =
                b_.lookup(b_.tables(), column + (s.twiddle_table + row * k_.twiddle_columns(s)));
            w[i] = powers[row] != i ? loaded * w[i - powers[row]]
                   : scales         ? loaded * scale_
                                    : loaded;
            x[i] = x[i] * (sign < 0 ? w[i] : conj(w[i]));
        }
        return x;
    }

    complex_vector chirped(stage const& s, task const& j, complex_vector x, side end) {
        factor const& own = k_.factors[s.along];
        for (u64 i = 0; i < x.size() && own.how == method::bluestein && is_edge(s, end); ++i) {
            index const n = minimum(own_coordinate(s, j, i), own.length - 1);
            x[i] = x[i] * b_.lookup(b_.tables(), n + own.chirp_table);
        }
        return x;
    }

    complex_vector times_users_filter(stage const& s, task const& j, index const& first_bin,
                                      complex_vector spectrum) {
        factor const& own = k_.factors[s.along];
        line bins{place_.point_of(j, side::in), own.dimension,
                  product_before(own.radices, s.level)};
        for (std::size_t d = 0; d < bins.first.size(); ++d) {
            bins.first[d] =
                d == own.dimension ? first_bin : select(j.valid, bins.first[d], index(0));
        }
        global_view filter(b_, k_, side::in, *k_.filter->users, to_);
        for (u64 i = 0; i < spectrum.size(); ++i) {
            spectrum[i] = spectrum[i] * filter.filter_at(bins[i], true);
        }
        return spectrum;
    }

    complex_vector filtered(stage const& s, task const& j, complex_vector const& spectrum) {
        factor const& own = k_.factors[s.along];
        index bin;
        for (std::size_t level = 0; level < s.level; ++level) {
            bin += j.levels[level] * product_before(own.radices, level);
        }
        if (own.how == method::filter && k_.filter->users) {
            return times_users_filter(s, j, bin, spectrum);
        }
        index first = bin + own.filter_table;
        if (own.how == method::filter) {
            first += k_.filter->offset;
            point const p = global_line(s, j, side::in).first;
            for (std::size_t d = 0; d < p.size(); ++d) {
                dimension const& along = k_.dimensions[d];
                if (u64 const weight = k_.filter->position[along.label]; weight != 0) {
                    first += minimum(p[d], along.extent - 1) * weight;
                }
            }
        }
        complex_vector y;
        for (u64 i = 0; i < spectrum.size(); ++i) {
            y.push_back(spectrum[i] *
                        b_.lookup(own.how == method::filter ? b_.chirps() : b_.tables(),
                                  first + i * product_before(own.radices, s.level)));
        }
        if (own.how == method::rader) {
            // Element 0 stays out of the convolution. It adds to every output, so to bin 0 here.
            index const slot = tile_.offset(j.coordinates, s.along) + own.zero_slot;
            complex const x0 = tile_.load(slot, equals(bin, 0));
            tile_.store(slot, x0 + spectrum[0], equals(bin, 0));
            y[0] = y[0] + x0;
        }
        return y;
    }

    tiled_pass const& k_;
    ir::builder& b_;
    tile_place place_;
    local_tile tile_;
    global_view in_;
    global_view out_;
    data_port to_;
    bool scales_input_ = false;
    stage const* scaling_stage_ = nullptr;
    ir::real scale_;
};

} // namespace

void emit_pass(ir::builder& b, tiled_pass const& k, index const& group, data_port const& from,
               data_port const& to) {
    pass_emitter(b, k, group, from, to).run();
}

} // namespace fftrig
