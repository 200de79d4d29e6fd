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

node_id real::as_node(graph& g) const {
    if (is_zero()) {
        return real_constant(g, 0);
    }
    return negative_ ? g.intern({op::negate, type::real, {id_, no_node, no_node}}) : id_;
}

real real::combined(op what, node_id a, node_id b, bool negative) const {
    real const result(*graph_, graph_->intern({what, type::real, {a, b, no_node}}));
    return negative ? -result : result;
}

real operator-(real a) {
    a.negative_ = !a.negative_;
    return a;
}

// Operands are put in one order, so that a - b and b - a are one node.
real operator+(real const& a, real const& b) {
    if (a.is_zero() || b.is_zero()) {
        return a.is_zero() ? b : a;
    }
    real const& first = a.id_ < b.id_ ? a : b;
    real const& second = a.id_ < b.id_ ? b : a;
    if (a.negative_ == b.negative_) {
        return a.combined(op::add, first.id_, second.id_, a.negative_);
    }
    return a.id_ == b.id_ ? real()
                          : a.combined(op::subtract, first.id_, second.id_, first.negative_);
}

real operator*(real const& a, real const& b) {
    if (a.is_zero() || b.is_zero()) {
        return {};
    }
    return a.combined(op::multiply, std::min(a.id_, b.id_), std::max(a.id_, b.id_),
                      a.negative_ != b.negative_);
}

real operator*(real const& a, double factor) {
    if (a.is_zero() || factor == 0) {
        return {};
    }
    double const size = std::abs(factor);
    real const scaled = size == 1 ? a : a * real(*a.graph_, real_constant(*a.graph_, size));
    return factor < 0 ? -scaled : scaled;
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
