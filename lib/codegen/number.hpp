#pragma once

#include "codegen/condition.hpp"

#include <vector>

namespace fftrig::ir {

/// A floating-point value of the kernel, held as a node times a constant. Zeros, ones and signs
/// fold away as it is built, which is all that it takes to turn a complex butterfly into a real or
/// a zero-padded one. Other constants wait for a sum, which multiplies at no cost.
class real {
  public:
    real() = default; ///< Zero.
    real(graph& g, node_id value) : graph_(&g), id_(value) {}

    [[nodiscard]] node_id as_node(graph& g) const;

    friend real operator-(real a);
    friend real operator+(real const& a, real const& b);
    /// `a` must not be the constant zero.
    friend real operator+(real const& a, double term);
    friend real operator-(real const& a, real const& b) { return a + -b; }
    friend real operator*(real const& a, real const& b);
    friend real operator*(real const& a, long double factor);
    friend real select(condition const& c, real const& a, real const& b);

  private:
    [[nodiscard]] bool is_zero() const { return id_ == no_node; }
    [[nodiscard]] bool is_negative() const { return factor_ < 0; }
    [[nodiscard]] bool has_unit_factor() const;
    /// The node of the value without its sign.
    [[nodiscard]] node_id magnitude() const;
    [[nodiscard]] real combined(op what, node_id a, node_id b, bool negative) const;

    graph* graph_ = nullptr;
    node_id id_ = no_node;
    long double factor_ = 1;
};

struct complex {
    real re = {};
    real im = {};
};

using complex_vector = std::vector<complex>;

inline complex operator+(complex const& a, complex const& b) {
    return {a.re + b.re, a.im + b.im};
}
inline complex operator-(complex const& a, complex const& b) {
    return {a.re - b.re, a.im - b.im};
}
inline complex operator*(complex const& a, complex const& b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
inline complex operator*(complex const& a, long double factor) {
    return {a.re * factor, a.im * factor};
}
inline complex operator*(complex const& a, real const& factor) {
    return {a.re * factor, a.im * factor};
}
inline complex conj(complex const& a) {
    return {a.re, -a.im};
}
inline complex times_i(complex const& a) {
    return {-a.im, a.re};
}
inline complex select(condition const& c, complex const& a, complex const& b) {
    return {select(c, a.re, b.re), select(c, a.im, b.im)};
}

} // namespace fftrig::ir
