#pragma once

#include "codegen/ir.hpp"

#include <unordered_map>
#include <vector>

namespace fftrig::ir {

/// Holds each distinct node once, which removes common subexpressions.
class graph {
  public:
    node_id intern(node const& n) {
        auto const [entry, added] = ids_.try_emplace(n, static_cast<node_id>(nodes_.size()));
        if (added) {
            nodes_.push_back(n);
        }
        return entry->second;
    }

    /// A node unlike every other.
    node_id fresh(op what, type of, std::uint64_t max = 0) {
        return intern({.what = what, .type = of, .literal = fresh_count_++, .max = max});
    }

    /// By value, as interning moves the nodes.
    node operator[](node_id id) const { return nodes_[static_cast<std::size_t>(id)]; }
    [[nodiscard]] std::vector<node> const& nodes() const { return nodes_; }

  private:
    struct hash {
        std::size_t operator()(node const& n) const {
            std::uint64_t h = n.literal * 31 + static_cast<std::uint64_t>(n.what);
            for (node_id const operand : n.operands) {
                h = (h ^ static_cast<std::uint32_t>(operand)) * 0x9e3779b97f4a7c15;
            }
            return h ^ (h >> 32);
        }
    };

    std::uint64_t fresh_count_ = 0;
    std::vector<node> nodes_;
    std::unordered_map<node, node_id, hash> ids_;
};

} // namespace fftrig::ir
