#include "planner/local_layout.hpp"

#include "planner/factoring.hpp"
#include "planner/stages.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

namespace fftrig {

namespace {

constexpr u64 most_banks = 16;
constexpr u64 sampled_requests = 6;

/// One radix of one factor: an axis of the tile in local memory.
struct local_axis {
    std::size_t along;
    std::size_t level;
};

/// Innermost first, as on the time side.
std::vector<local_axis> local_axes(tiled_pass const& k) {
    stage all;
    for (std::size_t i = 0; i < k.factors.size(); ++i) {
        all.digits.push_back({task_digit::kind::coordinate, i, 0, k.factors[i].length});
    }
    std::vector<local_axis> axes;
    for (task_digit const& digit : digits_by_stride(k, all, k.time_side())) {
        for (std::size_t level = k.factors[digit.along].radices.size(); level-- > 0;) {
            axes.push_back({digit.along, level});
        }
    }
    return axes;
}

/// The places in the tile of a stage's first tasks. Rader's permutation and mirrored bins are left
/// out, as no padding helps them.
class access_sample {
  public:
    access_sample(tiled_pass const& k, std::vector<local_axis> const& axes, stage const& s,
                  u64 banks)
        : digits(s.digits), axes_(axes.size()),
          lanes_(std::min(s.tasks(), sampled_requests * banks)), places_(axes_ * lanes_) {
        for (u64 lane = 0; lane < lanes_; ++lane) {
            u64 rest = lane;
            for (task_digit const& digit : digits) {
                for (std::size_t a = 0; a < axes_; ++a) {
                    places_[lane * axes_ + a] += place(k, s, digit, rest % digit.extent, axes[a]);
                }
                rest /= digit.extent;
            }
        }
    }

    /// The mean number of cycles that one request takes.
    [[nodiscard]] double conflicts(std::vector<u64> const& strides, u64 banks) const {
        u64 cycles = 0;
        for (u64 first = 0; first < lanes_; first += banks) {
            std::array<u64, most_banks> load = {};
            u64 previous = ~u64{0};
            for (u64 lane = first; lane < std::min(first + banks, lanes_); ++lane) {
                u64 offset = 0;
                for (std::size_t a = 0; a < axes_; ++a) {
                    offset += places_[lane * axes_ + a] * strides[a];
                }
                load[offset & (banks - 1)] += offset != previous ? 1 : 0;
                previous = offset;
            }
            cycles += *std::max_element(load.begin(), load.end());
        }
        return static_cast<double>(cycles) / static_cast<double>(ceil_div(lanes_, banks));
    }

    std::vector<task_digit> digits;

  private:
    static u64 place(tiled_pass const& k, stage const& s, task_digit const& digit, u64 value,
                     local_axis axis) {
        factor const& m = k.factors[axis.along];
        if (digit.what == task_digit::kind::bin) {
            if (m.dimension != k.factors[digit.along].dimension) {
                return 0;
            }
            side const bins = k.untangling ? k.untangling->where : k.frequency_side();
            value = value / k.weight(m, bins) % m.length;
        } else if (digit.along != axis.along) {
            return 0;
        } else if (digit.what == task_digit::kind::level) {
            return digit.level == axis.level ? value : 0;
        }
        if (m.hermitian && s.what == action::copy_time) {
            return value / 2;
        }
        return value / product_after(m.radices, axis.level) % m.radices[axis.level];
    }

    std::size_t axes_;
    u64 lanes_;
    std::vector<u64> places_;
};

/// The stage with neighbouring tasks at neighbouring elements of the user's filter.
stage in_order_of_filter(tiled_pass const& k, stage s) {
    std::ranges::stable_sort(s.digits, {}, [&](task_digit const& digit) {
        factor const& m = k.factors[digit.along];
        u64 const stride = k.product()->position[k.dimensions[m.dimension].label];
        return stride == 0 ? ~u64{0} : stride * product_before(m.radices, digit.level);
    });
    return s;
}

/// Each axis may ask for a stride that starts at a given bank; without that it is packed.
using bank_choices = std::vector<std::optional<u64>>;

class layout_search {
  public:
    layout_search(tiled_pass& k, target const& on)
        : k_(k), on_(on), axes_(local_axes(k)),
          banks_(on.device.bank_row_bytes / complex_bytes(on.fp)), packed_(tile_slots(k.factors)),
          capacity_bytes_(on.device.local_memory_size) {
        // Padding must not cost a resident group where there are few.
        u64 const groups = on.device.groups_with(packed_ * complex_bytes(on.fp));
        budget_ = on.device.local_share(std::min<u64>(groups, 4)) / complex_bytes(on.fp);

        for (std::size_t i = 0; i < k.stages.size(); ++i) {
            stage s = k.stages[i];
            auto& orders = samples_.emplace_back();
            if (!is_inner(i)) {
                orders.emplace_back(k, axes_, s, banks_);
                continue;
            }
            for (side const like : {k.time_side(), k.frequency_side()}) {
                s.digits = digits_by_stride(k, s, like);
                orders.emplace_back(k, axes_, s, banks_);
            }
            if (s.what == action::filter && k.filter && k.filter->users && k.threads > 1) {
                orders.clear();
                orders.emplace_back(k, axes_, in_order_of_filter(k, s), banks_);
            } else if (k.factors[s.along].is_convolution()) {
                // A convolution's slowest radix across the lanes, as on its frequency side.
                std::stable_sort(s.digits.begin(), s.digits.end(),
                                 [](auto const& a, auto const& b) {
                                     return std::pair(a.what != task_digit::kind::level, a.level) <
                                            std::pair(b.what != task_digit::kind::level, b.level);
                                 });
                if (k.factors[s.along].how == method::filter && s.what == action::filter) {
                    orders.clear(); // Only this order reads the filter in whole lines.
                }
                orders.emplace_back(k, axes_, s, banks_);
            }
        }
    }

    /// A processor has no banks, but strides of a large power of two all fall into one cache set.
    void pad_for_cache() {
        constexpr u64 few_sets_bytes = 1024;
        bank_choices choices(axes_.size());
        for (std::size_t a = 1; a < axes_.size(); ++a) {
            if (u64 const stride = apply(choices)[a];
                stride * k_.slot_bytes() % few_sets_bytes == 0) {
                choices[a] = stride + std::max<u64>(64 / k_.slot_bytes(), 1);
            }
        }
        apply(choices);
        if (k_.local_bytes() > capacity_bytes_) {
            apply(bank_choices(axes_.size()));
        }
        for (std::size_t i = 0; i < k_.stages.size(); ++i) {
            k_.stages[i].digits = samples_[i].front().digits;
        }
    }

    void pad_for_banks() {
        bank_choices best(axes_.size());
        double best_cost = cost(best);
        for (bool improved = true; improved;) {
            improved = false;
            for (std::size_t a = 1; a < axes_.size(); ++a) {
                bank_choices trial = best;
                for (u64 bank = 0; bank < banks_; ++bank) {
                    trial[a] = bank;
                    if (double const trial_cost = cost(trial); trial_cost < best_cost - 1e-9) {
                        best_cost = trial_cost;
                        best = trial;
                        improved = true;
                    }
                }
            }
        }
        std::vector<u64> const strides = apply(best);
        for (std::size_t i = 0; i < k_.stages.size(); ++i) {
            k_.stages[i].digits = best_order(i, strides).first->digits;
        }
    }

  private:
    [[nodiscard]] bool is_inner(std::size_t i) const { return i > 0 && i + 1 < k_.stages.size(); }

    /// Writes the layout into the pass, and returns the stride of each axis.
    std::vector<u64> apply(bank_choices const& choices) {
        std::vector<u64> strides;
        u64 span = 1;
        u64 inside_factor = 1;
        for (std::size_t a = 0; a < axes_.size(); ++a) {
            auto const [index, level] = axes_[a];
            factor& m = k_.factors[index];
            if (level + 1 == m.radices.size()) {
                inside_factor = span;
            }
            strides.push_back(span + (choices[a] ? (*choices[a] - span) & (banks_ - 1) : 0));
            m.strides.resize(m.radices.size());
            m.strides[level] = strides.back();
            span += (m.slots(level) - 1) * strides.back();
            if (m.how == method::rader && level == 0) {
                m.zero_slot = span;
                span += inside_factor;
            }
        }
        k_.local_elements = span;
        return strides;
    }

    [[nodiscard]] std::pair<access_sample const*, double>
    best_order(std::size_t i, std::vector<u64> const& strides) const {
        std::pair<access_sample const*, double> best = {nullptr, 0};
        for (access_sample const& sample : samples_[i]) {
            double const conflicts = sample.conflicts(strides, banks_);
            if (best.first == nullptr || conflicts < best.second) {
                best = {&sample, conflicts};
            }
        }
        return best;
    }

    double cost(bank_choices const& choices) {
        std::vector<u64> const strides = apply(choices);
        if (k_.local_elements > std::max(budget_, packed_)) {
            return std::numeric_limits<double>::infinity();
        }
        // A quarter more memory is about as bad as one more cycle in one access.
        double sum = 4 * static_cast<double>(k_.local_elements) / static_cast<double>(packed_);
        if (on_.device.starve_the_cache(k_.resident_groups, k_.local_bytes())) {
            sum += 10; // Only conflicts on nearly every bank are worse.
        }
        for (std::size_t i = 0; i < samples_.size(); ++i) {
            sum += best_order(i, strides).second * (is_inner(i) ? 2 : 1);
        }
        return sum;
    }

    tiled_pass& k_;
    target const& on_;
    std::vector<local_axis> axes_;
    u64 banks_;
    u64 packed_;
    u64 capacity_bytes_;
    u64 budget_ = 0;
    std::vector<std::vector<access_sample>> samples_;
};

} // namespace

void lay_out_tile(tiled_pass& k, target const& on) {
    if (k.stages.size() == 1) {
        return;
    }
    if (k.threads == 1) {
        layout_search(k, on).pad_for_cache();
    } else {
        layout_search(k, on).pad_for_banks();
    }
}

} // namespace fftrig
