#include "planner/local_layout.hpp"

#include "planner/factoring.hpp"
#include "planner/stages.hpp"
#include "planner/tiling.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

namespace fftrig {

namespace {

constexpr u64 bank_row_bytes = 128;
constexpr u64 sampled_requests = 6;

/// One radix of one mode: an axis of the tile in local memory.
struct tile_axis {
    std::size_t mode;
    std::size_t level;
};

/// Innermost first, as on the time side.
std::vector<tile_axis> tile_axes(kernel const& k) {
    stage all;
    for (std::size_t i = 0; i < k.modes.size(); ++i) {
        all.digits.push_back({job_digit::kind::coordinate, i, 0, k.modes[i].length});
    }
    std::vector<tile_axis> axes;
    for (job_digit const& digit : digits_by_stride(k, all, k.time_side())) {
        for (std::size_t level = k.modes[digit.mode].radices.size(); level-- > 0;) {
            axes.push_back({digit.mode, level});
        }
    }
    return axes;
}

/// The places in the tile of a stage's first jobs. Rader's permutation and mirrored bins are left
/// out, as no padding helps them.
class access_sample {
  public:
    access_sample(kernel const& k, std::vector<tile_axis> const& axes, stage const& s, u64 banks)
        : digits(s.digits), axes_(axes.size()),
          lanes_(std::min(s.jobs(), sampled_requests * banks)), places_(axes_ * lanes_) {
        for (u64 lane = 0; lane < lanes_; ++lane) {
            u64 rest = lane;
            for (job_digit const& digit : digits) {
                for (std::size_t a = 0; a < axes_; ++a) {
                    places_[lane * axes_ + a] += place(k, s, digit, rest % digit.extent, axes[a]);
                }
                rest /= digit.extent;
            }
        }
    }

    /// The mean number of turns that one request takes.
    [[nodiscard]] double conflicts(std::vector<u64> const& strides, u64 banks) const {
        u64 turns = 0;
        for (u64 first = 0; first < lanes_; first += banks) {
            std::array<u64, bank_row_bytes / 8> load = {};
            u64 previous = ~u64{0};
            for (u64 lane = first; lane < std::min(first + banks, lanes_); ++lane) {
                u64 offset = 0;
                for (std::size_t a = 0; a < axes_; ++a) {
                    offset += places_[lane * axes_ + a] * strides[a];
                }
                load[offset & (banks - 1)] += offset != previous ? 1 : 0;
                previous = offset;
            }
            turns += *std::max_element(load.begin(), load.end());
        }
        return static_cast<double>(turns) / static_cast<double>(ceil_div(lanes_, banks));
    }

    std::vector<job_digit> digits;

  private:
    static u64 place(kernel const& k, stage const& s, job_digit const& digit, u64 value,
                     tile_axis axis) {
        mode const& m = k.modes[axis.mode];
        if (digit.what == job_digit::kind::bin) {
            if (m.dimension != k.modes[digit.mode].dimension) {
                return 0;
            }
            value = value / m.frequency_weight % m.length;
        } else if (digit.mode != axis.mode) {
            return 0;
        } else if (digit.what == job_digit::kind::level) {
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

/// Each axis may ask for a stride that starts at a given bank; without that it is packed.
using bank_choices = std::vector<std::optional<u64>>;

class layout_search {
  public:
    layout_search(kernel& k, target const& on)
        : k_(k), axes_(tile_axes(k)), banks_(bank_row_bytes / complex_bytes(on.fp)),
          packed_(tile_slots(k.modes)), capacity_bytes_(on.device.local_memory_size) {
        // Padding must not cost a resident group where there are few.
        u64 const groups = groups_in_local_memory(packed_ * complex_bytes(on.fp), on.device);
        budget_ = local_memory_share(std::min<u64>(groups, 4), on.device) / complex_bytes(on.fp);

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
            // A convolution's slowest radix across the lanes, as on its frequency side.
            if (k.modes[s.mode].is_convolution()) {
                std::stable_sort(s.digits.begin(), s.digits.end(),
                                 [](auto const& a, auto const& b) {
                                     return std::pair(a.what != job_digit::kind::level, a.level) <
                                            std::pair(b.what != job_digit::kind::level, b.level);
                                 });
                if (k.modes[s.mode].how == method::filter && s.what == action::turn) {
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

    /// Writes the layout into the kernel, and returns the stride of each axis.
    std::vector<u64> apply(bank_choices const& choices) {
        std::vector<u64> strides;
        u64 span = 1;
        u64 inside_mode = 1;
        for (std::size_t a = 0; a < axes_.size(); ++a) {
            auto const [index, level] = axes_[a];
            mode& m = k_.modes[index];
            if (level + 1 == m.radices.size()) {
                inside_mode = span;
            }
            strides.push_back(span + (choices[a] ? (*choices[a] - span) & (banks_ - 1) : 0));
            m.strides.resize(m.radices.size());
            m.strides[level] = strides.back();
            span += (m.slots(level) - 1) * strides.back();
            if (m.how == method::rader && level == 0) {
                m.zero_slot = span;
                span += inside_mode;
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
        // A quarter more memory is about as bad as one more turn in one access.
        double sum = 4 * static_cast<double>(k_.local_elements) / static_cast<double>(packed_);
        for (std::size_t i = 0; i < samples_.size(); ++i) {
            sum += best_order(i, strides).second * (is_inner(i) ? 2 : 1);
        }
        return sum;
    }

    kernel& k_;
    std::vector<tile_axis> axes_;
    u64 banks_;
    u64 packed_;
    u64 capacity_bytes_;
    u64 budget_ = 0;
    std::vector<std::vector<access_sample>> samples_;
};

} // namespace

void lay_out_tile(kernel& k, target const& on) {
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
