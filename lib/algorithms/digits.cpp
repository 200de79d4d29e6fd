#include "algorithms/digits.hpp"

#include <map>

namespace fftrig {

namespace {

/// Splits a length into factors that each make a good pass.
class split_search {
  public:
    struct split {
        std::vector<u64> factors = {}; ///< Falling.
        double cost = impossible;
    };

    split_search(u64 length, u64 neighbours, target const& on) {
        for (u64 const d : divisors(length)) {
            double const cost = pass_cost({{d, role::transform}}, neighbours * (length / d), on);
            if (d > 1 && d < length && cost < impossible) {
                // Among equally good splits, the most even has the smallest tiles.
                costs_[d] = cost + 1e-6 * static_cast<double>(d);
            }
        }
        best_[1].cost = 0;
    }

    [[nodiscard]] bool fits_a_pass(u64 length) const { return costs_.contains(length); }

    split const& best(u64 length) {
        if (auto const known = best_.find(length); known != best_.end()) {
            return known->second;
        }
        split found;
        for (auto const& [last, cost] : costs_) {
            if (length % last == 0 && cost + best(length / last).cost < found.cost) {
                found = best(length / last);
                found.factors.push_back(last);
                found.cost += cost;
            }
        }
        std::sort(found.factors.rbegin(), found.factors.rend());
        return best_[length] = found;
    }

  private:
    std::map<u64, double> costs_;
    std::map<u64, split> best_;
};

} // namespace

digits digits::choose(subproblem const& p, target const& on, u64 last_if_possible) {
    std::size_t const number = p.transformed().front();
    dimension const& d = p.dimensions[number];
    split_search search(d.extent, neighbours_of(p), on);
    bool const has_last = search.fits_a_pass(last_if_possible) &&
                          search.best(d.extent / last_if_possible).cost < impossible;
    digits chosen(number, d.label,
                  search.best(has_last ? d.extent / last_if_possible : d.extent).factors);
    if (has_last) {
        chosen.extents.push_back(last_if_possible);
    }
    return chosen;
}

view digits::slowest_first(view const& v) const {
    std::vector<u64> weights;
    weights.reserve(size());
    for (std::size_t i = 0; i < size(); ++i) {
        weights.push_back(product_after(extents, i));
    }
    return in_digits(v, axis_, weights);
}

view digits::fastest_first(view const& v) const {
    std::vector<u64> weights;
    weights.reserve(size());
    for (std::size_t i = 0; i < size(); ++i) {
        weights.push_back(product_before(extents, i));
    }
    return in_digits(v, axis_, weights);
}

subproblem digits::child(subproblem const& parent, std::size_t digit, view from, view to) const {
    subproblem p{{parent.fp, parent.sign, {}, std::move(from), std::move(to)}};
    for (std::size_t i = 0; i < size(); ++i) {
        p.dimensions.push_back(
            {extents[i], i == digit ? role::transform : role::batch, label_of(i)});
    }
    for (std::size_t i = 0; i < parent.dimensions.size(); ++i) {
        if (i != dimension_) {
            p.dimensions.push_back(parent.dimensions[i]);
        }
    }
    return p;
}

operation::twiddle digits::twiddle_after(std::size_t digit, int sign) const {
    form column;
    for (std::size_t i = digit + 1; i < size(); ++i) {
        column.set(label_of(i), product_after(extents, i));
    }
    return {{label_of(digit), 1}, column, extents[digit] * product_after(extents, digit), sign};
}

} // namespace fftrig
