#include "planner/route.hpp"

#include "fftrig/layout.hpp"
#include "planner/factoring.hpp"
#include "planner/tiling.hpp"

#include <algorithm>
#include <limits>
#include <map>

namespace fftrig {

namespace {

constexpr double impossible = std::numeric_limits<double>::infinity();
constexpr u64 unbounded = u64{1} << 20;

template <typename T>
struct priced {
    T choice = {};
    double cost = impossible;
};

double cost_of(std::optional<tile_fit> const& fit) {
    return fit.value_or(tile_fit{0, impossible}).cost;
}

/// One butterfly needs no local memory, so it runs on any device.
bool is_one_butterfly(std::vector<mode> const& modes) {
    return modes.size() == 1 && modes.front().how == method::butterfly;
}

bool may_fit(u64 length, target const& on) {
    constexpr u64 longest_butterfly = 256;
    return length <=
           std::max(2 * on.device.local_memory_size / complex_bytes(on.fp), longest_butterfly);
}

double single_axis_cost(u64 length, bool real, u64 neighbours, target const& on) {
    if (!may_fit(length, on)) {
        return impossible;
    }
    std::vector<mode> const modes = factor_length(length, real, on);
    std::optional<tile_fit> const fit = fit_tile(tile_slots(modes), neighbours, on);
    constexpr double one_butterfly = 1.05;
    return is_one_butterfly(modes) ? std::min(cost_of(fit), one_butterfly) : cost_of(fit);
}

/// Splits a length into factors that each make a good pass.
class split_search {
  public:
    split_search(u64 length, u64 neighbours, target const& on) {
        for (u64 const d : divisors(length)) {
            if (d > 1 && d < length && may_fit(d, on)) {
                // Among equally good splits, the most even has the smallest tiles.
                double const unevenness = 1e-6 * static_cast<double>(d);
                factor_costs_.emplace_back(
                    d, single_axis_cost(d, false, neighbours * (length / d), on) + unevenness);
            }
        }
        best_[1].cost = 0;
    }

    /// The factors, falling.
    priced<std::vector<u64>> const& best(u64 length) {
        if (auto const known = best_.find(length); known != best_.end()) {
            return known->second;
        }
        priced<std::vector<u64>> found;
        for (auto const& [factor, cost] : factor_costs_) {
            if (length % factor == 0 && cost + best(length / factor).cost < found.cost) {
                found = best(length / factor);
                found.choice.push_back(factor);
                found.cost += cost;
            }
        }
        std::sort(found.choice.rbegin(), found.choice.rend());
        return best_[length] = found;
    }

  private:
    std::vector<std::pair<u64, double>> factor_costs_;
    std::map<u64, priced<std::vector<u64>>> best_;
};

/// The least length from 2 n - 2 on that is a small number times a power of two.
u64 padded_length(u64 n) {
    u64 best = ~u64{0};
    for (u64 length : {1, 3, 5, 7, 9, 15, 21, 25, 27, 35, 45}) {
        while (length < 2 * n - 2) {
            length *= 2;
        }
        best = std::min(best, length);
    }
    return best;
}

class route_search {
  public:
    route_search(configuration const& cfg, target const& on) : cfg_(cfg), on_(on) {}

    /// The legs from `first` to the last axis.
    [[nodiscard]] priced<std::vector<leg>> best_from(unsigned first) const {
        priced<std::vector<leg>> best;
        if (first > cfg_.dim) {
            best.cost = 0;
        } else if (cfg_.shape[first] == 1 && !is_real(first)) {
            return best_from(first + 1);
        }
        for (unsigned last = cfg_.dim; last >= first; --last) {
            priced<leg> const head = best_leg(first, last);
            if (head.cost == impossible) {
                continue;
            }
            priced<std::vector<leg>> route = best_from(last + 1);
            route.choice.insert(route.choice.begin(), head.choice);
            route.cost += head.cost;
            if (route.cost < best.cost) {
                best = route;
            }
        }
        return best;
    }

  private:
    [[nodiscard]] bool is_real(unsigned axis) const {
        return axis == 1 && cfg_.type != transform_type::c2c;
    }

    /// How many transforms over these axes lie side by side, on the side where there are more.
    [[nodiscard]] u64 neighbours(unsigned first, unsigned last) const {
        u64 most = 1;
        for (side_layout const& side : {input_layout(cfg_), output_layout(cfg_)}) {
            u64 least_stride = ~u64{0};
            for (unsigned i = first; i <= last; ++i) {
                least_stride =
                    side.shape[i] > 1 ? std::min(least_stride, side.stride[i]) : least_stride;
            }
            u64 count = 1;
            for (unsigned i = 0; i < side.rank; ++i) {
                if ((i < first || i > last) && side.stride[i] < least_stride) {
                    u64 const extent = i + 1 == side.rank ? unbounded : side.shape[i];
                    count = std::min(count * std::min(extent, unbounded), unbounded);
                }
            }
            most = std::max(most, count);
        }
        return most;
    }

    [[nodiscard]] double on_chip_cost(unsigned first, unsigned last) const {
        if (first == last) {
            return single_axis_cost(cfg_.shape[first], is_real(first), neighbours(first, last),
                                    on_);
        }
        for (unsigned i = first; i <= last; ++i) {
            if (!may_fit(cfg_.shape[i], on_)) {
                return impossible;
            }
        }
        std::optional<tile_fit> const fit =
            fit_tile(leg_slots(cfg_, first, last, on_), neighbours(first, last), on_);
        return cost_of(fit);
    }

    [[nodiscard]] priced<leg> best_leg(unsigned first, unsigned last) const {
        priced<leg> best = {{leg::kind::on_chip, first, last}, on_chip_cost(first, last)};
        constexpr double joined_passes = 1.33;
        if (first != last || best.cost <= joined_passes) {
            return best;
        }
        u64 const length = cfg_.shape[first];
        u64 const beside = neighbours(first, last);
        split_search splits(length, beside, on_);
        priced<std::vector<u64>> split = splits.best(length);
        if (u64 const end = on_.prefer.last_factor;
            end > 1 && end < length && length % end == 0 &&
            single_axis_cost(end, false, unbounded, on_) + splits.best(length / end).cost <
                impossible) {
            split.choice = splits.best(length / end).choice;
            split.choice.push_back(end);
        }
        // Two passes over columns will be joined, and then cost a third more than one.
        if (split.choice.size() == 2 && beside > 1 && on_.device.handover_cache_size > 0) {
            split.cost *= 0.66;
        }
        if (split.cost < best.cost) {
            best = {{leg::kind::split, first, last, split.choice}, split.cost};
        }
        // Bluestein's error bound is wider, so it is only for lengths with a large prime factor.
        if (prime_factors(length).back() > 13) {
            u64 const padded = padded_length(length);
            auto const padded_split = split_search(padded, beside, on_).best(padded);
            double const growth = static_cast<double>(padded) / static_cast<double>(length);
            double const cost = (2 * padded_split.cost - 1.5) * growth * (is_real(first) ? 2 : 1);
            if (cost < best.cost) {
                best = {{leg::kind::bluestein, first, last, padded_split.choice}, cost};
            }
        }
        return best;
    }

    configuration const& cfg_;
    target const& on_;
};

} // namespace

u64 leg_slots(configuration const& cfg, unsigned first_axis, unsigned last_axis, target const& on) {
    u64 slots = 1;
    for (unsigned i = first_axis; i <= last_axis; ++i) {
        slots *=
            tile_slots(factor_length(cfg.shape[i], i == 1 && cfg.type != transform_type::c2c, on));
    }
    return slots;
}

std::vector<leg> choose_route(configuration const& cfg, target const& on) {
    std::vector<leg> route = route_search(cfg, on).best_from(1).choice;
    if (route.empty()) {
        return {{leg::kind::on_chip, 1, cfg.dim}}; // A single point: a copy.
    }
    if (cfg.type == transform_type::c2c) {
        // A split's first pass cannot work in place. From input to output it needs no scratch.
        std::stable_partition(route.begin(), route.end(),
                              [](leg const& l) { return l.how == leg::kind::split; });
    }
    return route;
}

} // namespace fftrig
