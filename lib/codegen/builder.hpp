#pragma once

#include "codegen/index.hpp"
#include "codegen/number.hpp"

#include <functional>
#include <optional>

namespace fftrig::ir {

/// Where the lanes after the first find their elements; see `address`.
struct lane_spread {
    std::uint64_t stride = 0;
    std::optional<index> last = std::nullopt;
};

/// Collects a function's statements. Values point into it, so it stays where it is.
class builder {
  public:
    builder() = default;
    builder(builder const&) = delete;
    builder& operator=(builder const&) = delete;

    index input(builtin which, std::uint64_t max);

    /// `element` is real or complex. The result is 0 where `when` fails.
    complex load(memory space, type element, index const& at, condition const& when = true,
                 lane_spread const& lanes = {});
    void store(memory space, type element, index const& at, complex const& value,
               condition const& when = true, lane_spread const& lanes = {});
    /// A signal, await or count.
    void use_counter(statement::kind what, index const& at, std::uint64_t limit);

    complex lookup(memory space, index const& at);
    /// Reads the tables as 32-bit integers.
    index lookup_integer(index const& at, std::uint64_t max);

    void barrier();
    void branch(condition const& when, std::function<void()> const& body);
    void repeat(std::uint64_t count, std::function<void(index const&)> const& body);

    function finish(function signature);

  private:
    address address_of(memory space, type element, index const& at, lane_spread const& lanes = {});
    complex parts_of(node_id value);
    node_id lookup_node(memory space, type element, index const& at, std::uint64_t max);

    graph graph_;
    std::vector<statement> body_;
};

} // namespace fftrig::ir
