#include "codegen/number.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace fftrig::ir {

namespace {

node_id real_constant(graph& g, double value) {
    return g.intern(
        {.what = op::constant, .type = type::real, .literal = std::bit_cast<std::uint64_t>(value)});
}

} // namespace

bool real::has_unit_factor() const {
    return std::abs(static_cast<double>(factor_)) == 1;
}

node_id real::magnitude() const {
    if (has_unit_factor()) {
        return id_;
    }
    node_id const size = real_constant(*graph_, std::abs(static_cast<double>(factor_)));
    return graph_->intern({op::multiply, type::real, {id_, size, no_node}});
}

node_id real::as_node(graph& g) const {
    if (is_zero()) {
        return real_constant(g, 0);
    }
    return is_negative() ? g.intern({op::negate, type::real, {magnitude(), no_node, no_node}})
                         : magnitude();
}

real real::combined(op what, node_id a, node_id b, bool negative) const {
    real const result(*graph_, graph_->intern({what, type::real, {a, b, no_node}}));
    return negative ? -result : result;
}

real operator-(real a) {
    a.factor_ = -a.factor_;
    return a;
}

// p x + q y = p (x + (q / p) y), which is one fused instruction.
real operator+(real const& a, real const& b) {
    if (a.is_zero() || b.is_zero()) {
        return a.is_zero() ? b : a;
    }
    if (a.id_ == b.id_) {
        return real(*a.graph_, a.id_) * (a.factor_ + b.factor_);
    }
    long double const shared = a.has_unit_factor() || b.has_unit_factor()
                                   ? 1
                                   : std::max(std::abs(a.factor_), std::abs(b.factor_));
    // Operands are put in one order, so that a - b and b - a are one node. A product comes second,
    // where its constant can take the sign.
    real first = (a.id_ < b.id_ ? a : b) * (1 / shared);
    real second = (a.id_ < b.id_ ? b : a) * (1 / shared);
    if (!first.has_unit_factor()) {
        std::swap(first, second);
    }
    node_id const left = first.magnitude();
    return a.combined(a.is_negative() == b.is_negative() ? op::add : op::subtract, left,
                      second.magnitude(), first.is_negative()) *
           shared;
}

real operator+(real const& a, double term) {
    if (term == 0) {
        return a;
    }
    node_id const left = a.magnitude();
    return a.combined(op::add, left, real_constant(*a.graph_, a.is_negative() ? -term : term),
                      a.is_negative());
}

real operator*(real const& a, real const& b) {
    if (a.is_zero() || b.is_zero()) {
        return {};
    }
    node_id const left = a.magnitude();
    node_id const right = b.magnitude();
    return a.combined(op::multiply, std::min(left, right), std::max(left, right),
                      a.is_negative() != b.is_negative());
}

real operator*(real const& a, long double factor) {
    real scaled = a;
    scaled.factor_ *= factor;
    return a.is_zero() || factor == 0 ? real() : scaled;
}

real select(condition const& c, real const& a, real const& b) {
    if (c.id() == no_node) {
        return c.always() ? a : b;
    }
    graph& g = c.owner();
    node_id const if_true = a.as_node(g);
    node_id const if_false = b.as_node(g);
    return if_true == if_false
               ? a
               : real(g, g.intern({op::select, type::real, {c.id(), if_true, if_false}}));
}

} // namespace fftrig::ir
