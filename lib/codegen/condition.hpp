#pragma once

#include "codegen/graph.hpp"

namespace fftrig::ir {

/// A truth value, which may be known while the kernel is generated.
class condition {
  public:
    condition(bool known = true) : known_(known) {}
    condition(graph& g, op what, node_id a, node_id b = no_node)
        : graph_(&g), id_(g.intern({what, type::boolean, {a, b, no_node}})) {}

    [[nodiscard]] bool always() const { return id_ == no_node && known_; }
    [[nodiscard]] bool never() const { return id_ == no_node && !known_; }
    /// `no_node` if the value is known.
    [[nodiscard]] node_id id() const { return id_; }
    [[nodiscard]] graph& owner() const { return *graph_; }

    friend condition operator!(condition const& c) {
        return c.id_ == no_node ? condition(!c.known_) : condition(*c.graph_, op::negate, c.id_);
    }
    friend condition operator&(condition const& a, condition const& b) {
        if (a.never() || b.always()) {
            return a;
        }
        return a.always() || b.never() ? b : condition(*a.graph_, op::both, a.id_, b.id_);
    }
    friend condition operator|(condition const& a, condition const& b) {
        if (a.always() || b.never()) {
            return a;
        }
        return a.never() || b.always() ? b : condition(*a.graph_, op::either, a.id_, b.id_);
    }

  private:
    graph* graph_ = nullptr;
    node_id id_ = no_node;
    bool known_ = false;
};

} // namespace fftrig::ir
