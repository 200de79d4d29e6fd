#pragma once

#include "codegen/condition.hpp"

#include <cstdint>
#include <utility>
#include <vector>

namespace fftrig::ir {

/// A whole number that is never negative where it is used, held as a constant plus multiples of
/// run-time values with known ranges. In that form most divisions and comparisons fold away, and
/// the elements of a butterfly share one address computation.
class index {
  public:
    index(std::uint64_t constant = 0) : constant_(static_cast<std::int64_t>(constant)) {}
    index(graph& g, node_id value) : graph_(&g), terms_{{value, 1}} {}

    [[nodiscard]] std::uint64_t max() const;
    /// What every value is known to reach.
    [[nodiscard]] std::uint64_t min() const { return constant_ > 0 ? constant_ : 0; }
    [[nodiscard]] bool is_constant() const { return terms_.empty(); }
    /// The run-time part, or `no_node`, and the constant part.
    [[nodiscard]] std::pair<node_id, std::int64_t> split() const;

    [[nodiscard]] node_id as_node(graph& g) const;

    /// The same value, under the promise that it is below `limit` wherever it is used.
    [[nodiscard]] index assume_below(std::uint64_t limit) const;

    /// The same value, computed once. Use it where a negative constant should not spread.
    [[nodiscard]] index as_one_value() const;

    index& operator+=(index const& other);
    friend index operator+(index a, index const& b) { return a += b; }
    friend index operator-(index const& a, index const& b);
    friend index operator*(index const& a, index const& b);
    friend index operator/(index const& a, std::uint64_t divisor);
    friend index operator/(index const& a, index const& b);
    friend index operator%(index const& a, std::uint64_t divisor);
    friend condition operator<(index const& a, index const& b);
    friend condition equals(index const& a, std::uint64_t value);
    friend index minimum(index const& a, std::uint64_t limit);
    friend index select(condition const& c, index const& a, index const& b);

  private:
    struct term {
        node_id value;
        std::uint64_t factor;
    };
    struct division;

    [[nodiscard]] index variable_part() const;
    [[nodiscard]] index rejoined() const;
    [[nodiscard]] division divided(std::uint64_t divisor) const;

    graph* graph_ = nullptr;
    std::vector<term> terms_; ///< By rising node.
    std::int64_t constant_ = 0;
};

} // namespace fftrig::ir
