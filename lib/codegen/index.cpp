#include "codegen/index.hpp"

#include <algorithm>
#include <limits>

namespace fftrig::ir {

namespace {

using u64 = std::uint64_t;

/// Ranges stop growing here. Real values stay far below.
constexpr u64 huge = u64{1} << 62;
constexpr u64 max_narrow = std::numeric_limits<std::uint32_t>::max();

u64 capped_product(u64 a, u64 b) {
    return b != 0 && a > huge / b ? huge : a * b;
}

node_id constant_node(graph& g, u64 value) {
    return g.intern({.what = op::constant, .type = type::integer, .literal = value, .max = value});
}

node_id apply(graph& g, op what, node_id a, node_id b, u64 max) {
    return g.intern({what, type::integer, {a, b, no_node}, 0, std::min(max, huge)});
}

node_id sum(graph& g, node_id a, node_id b) {
    if (a == no_node || b == no_node) {
        return std::max(a, b);
    }
    return apply(g, op::add, a, b, g[a].max + g[b].max);
}

} // namespace

namespace {

/// The node as a sum of terms again, so that its constant part can join others.
index expanded(graph& g, node_id id) {
    node const n = g[id];
    if (n.what == op::constant) {
        return n.literal;
    }
    if (n.what == op::add) {
        return expanded(g, n.operands[0]) + expanded(g, n.operands[1]);
    }
    return {g, id};
}

} // namespace

/// value = divisor * whole + rest, where no term of `rest` is a multiple of the divisor.
struct index::division {
    index whole;
    index rest;
};

u64 index::max() const {
    u64 variable = 0;
    for (term const& t : terms_) {
        variable = std::min(variable + capped_product((*graph_)[t.value].max, t.factor), huge);
    }
    return static_cast<u64>(
        std::max<std::int64_t>(static_cast<std::int64_t>(variable) + constant_, 0));
}

index index::variable_part() const {
    index part = *this;
    part.constant_ = 0;
    return part;
}

/// Undoes divisions whose results are only put together again: x % d + d (x / d) is x.
index index::rejoined() const {
    for (term const& low : terms_) {
        node const digit = (*graph_)[low.value];
        for (term const& high : terms_) {
            node const rest = (*graph_)[high.value];
            if (digit.what != op::remainder || rest.what != op::divide ||
                digit.operands != rest.operands ||
                high.factor != low.factor * (*graph_)[digit.operands[1]].literal) {
                continue;
            }
            index joined = *this;
            std::erase_if(joined.terms_, [&](term const& t) {
                return t.value == low.value || t.value == high.value;
            });
            return (joined + expanded(*graph_, digit.operands[0]) * low.factor).rejoined();
        }
    }
    return *this;
}

std::pair<node_id, std::int64_t> index::split() const {
    // Narrow terms are summed apart, in 32 bits for as long as they fit.
    node_id narrow = no_node;
    node_id wide = no_node;
    index const joined = rejoined();
    for (term const& t : joined.terms_) {
        graph& g = *graph_;
        node_id const value = t.factor == 1
                                  ? t.value
                                  : apply(g, op::multiply, t.value, constant_node(g, t.factor),
                                          capped_product(g[t.value].max, t.factor));
        node_id& total = g[value].max <= max_narrow / 16 ? narrow : wide;
        total = sum(g, total, value);
    }
    return {terms_.empty() ? no_node : sum(*graph_, wide, narrow), joined.constant_};
}

node_id index::as_node(graph& g) const {
    auto const [variable, constant] = split();
    if (variable == no_node) {
        return constant_node(g, static_cast<u64>(std::max<std::int64_t>(constant, 0)));
    }
    if (constant == 0) {
        return variable;
    }
    return apply(g, constant > 0 ? op::add : op::subtract, variable,
                 constant_node(g, static_cast<u64>(std::abs(constant))), max());
}

index index::assume_below(u64 limit) const {
    if (max() < limit || terms_.empty() || constant_ >= static_cast<std::int64_t>(limit)) {
        return *this;
    }
    u64 const variable_max = limit - 1 - static_cast<u64>(constant_);
    index bounded(*graph_, apply(*graph_, op::bounded, variable_part().as_node(*graph_), no_node,
                                 variable_max));
    bounded.constant_ = constant_;
    return bounded;
}

index index::as_one_value() const {
    return terms_.empty() ? *this : index(*graph_, as_node(*graph_));
}

index& index::operator+=(index const& other) {
    graph_ = graph_ != nullptr ? graph_ : other.graph_;
    constant_ += other.constant_;
    for (term const& t : other.terms_) {
        auto const place = std::find_if(terms_.begin(), terms_.end(),
                                        [&](term const& own) { return own.value >= t.value; });
        if (place != terms_.end() && place->value == t.value) {
            place->factor += t.factor;
        } else {
            terms_.insert(place, t);
        }
    }
    return *this;
}

index operator-(index const& a, index const& b) {
    index difference = a;
    difference.constant_ -= b.constant_;
    if (b.terms_.empty()) {
        return difference;
    }
    graph& g = *b.graph_;
    if (!a.terms_.empty()) {
        return {g, apply(g, op::subtract, a.as_node(g), b.as_node(g), a.max())};
    }
    // Counting down from the largest value keeps the run-time part positive.
    u64 const top = b.variable_part().max();
    difference.constant_ -= static_cast<std::int64_t>(top);
    return difference + index(g, apply(g, op::subtract, constant_node(g, top),
                                       b.variable_part().as_node(g), top));
}

index operator*(index const& a, index const& b) {
    if (!a.terms_.empty() && !b.terms_.empty()) {
        graph& g = *a.graph_;
        return {g, apply(g, op::multiply, a.as_node(g), b.as_node(g),
                         capped_product(a.max(), b.max()))};
    }
    std::int64_t const factor = a.terms_.empty() ? a.constant_ : b.constant_;
    if (factor == 0) {
        return {};
    }
    index scaled = a.terms_.empty() ? b : a;
    scaled.constant_ *= factor;
    for (index::term& t : scaled.terms_) {
        t.factor *= static_cast<u64>(factor);
    }
    return scaled;
}

index::division index::divided(u64 divisor) const {
    auto const d = static_cast<std::int64_t>(divisor);
    division parts;
    parts.whole.graph_ = parts.rest.graph_ = graph_;
    parts.rest.constant_ = (constant_ % d + d) % d;
    parts.whole.constant_ = (constant_ - parts.rest.constant_) / d;
    for (term const& t : terms_) {
        if (t.factor % divisor == 0) {
            parts.whole.terms_.push_back({t.value, t.factor / divisor});
        } else {
            parts.rest.terms_.push_back(t);
        }
    }
    return parts;
}

index operator/(index const& a, u64 divisor) {
    auto const [whole, rest] = a.divided(divisor);
    if (rest.max() < divisor) {
        return whole;
    }
    graph& g = *a.graph_;
    return whole + index(g, apply(g, op::divide, rest.as_node(g), constant_node(g, divisor),
                                  rest.max() / divisor));
}

index operator/(index const& a, index const& b) {
    if (b.is_constant()) {
        return a / b.max();
    }
    graph& g = *b.graph_;
    return {g, apply(g, op::divide, a.as_node(g), b.as_node(g), a.max())};
}

index operator%(index const& a, u64 divisor) {
    if (a.constant_ >= 0 && a.max() < divisor) {
        return a;
    }
    index rest = a.divided(divisor).rest;
    if (rest.max() < divisor) {
        return rest;
    }
    graph& g = *a.graph_;
    return {g, apply(g, op::remainder, rest.as_node(g), constant_node(g, divisor), divisor - 1)};
}

condition operator<(index const& a, index const& b) {
    if (static_cast<std::int64_t>(a.max()) < b.constant_) {
        return true;
    }
    if (a.constant_ >= static_cast<std::int64_t>(b.max())) {
        return false;
    }
    if (a.terms_.empty() && b.terms_.empty()) {
        return a.constant_ < b.constant_;
    }
    graph& g = a.terms_.empty() ? *b.graph_ : *a.graph_;
    // Neither side is left with a negative constant, and comparisons share run-time parts.
    std::int64_t const shift = std::min(a.constant_, b.constant_);
    index left = a;
    index right = b;
    left.constant_ -= shift;
    right.constant_ -= shift;
    return {g, op::less, left.as_node(g), right.as_node(g)};
}

condition equals(index const& a, u64 value) {
    auto const wanted = static_cast<std::int64_t>(value) - a.constant_;
    if (a.terms_.empty() || wanted < 0 || value > a.max()) {
        return a.terms_.empty() && wanted == 0;
    }
    return {*a.graph_, op::equal, a.variable_part().as_node(*a.graph_),
            constant_node(*a.graph_, static_cast<u64>(wanted))};
}

index minimum(index const& a, u64 limit) {
    if (a.max() <= limit) {
        return a;
    }
    if (a.constant_ >= static_cast<std::int64_t>(limit)) {
        return limit;
    }
    graph& g = *a.graph_;
    return {g, apply(g, op::minimum, a.as_node(g), constant_node(g, limit), limit)};
}

index select(condition const& c, index const& a, index const& b) {
    if (c.id() == no_node) {
        return c.always() ? a : b;
    }
    graph& g = c.owner();
    return {g, g.intern({op::select,
                         type::integer,
                         {c.id(), a.as_node(g), b.as_node(g)},
                         0,
                         std::max(a.max(), b.max())})};
}

} // namespace fftrig::ir
