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

    /// Adds a parameter, unless there is one of that kind and place. Returns where it is.
    int declare(parameter p);
    index integer_argument(parameter p, std::uint64_t max);
    real scale();
    real to_real(index const& number);
    memory tables() { return declare({parameter::kind::tables, 0, "tables"}); }
    memory chirps() { return declare({parameter::kind::chirps, 0, "chirps"}); }

    /// `element` is real or complex. The result is 0 where `when` fails.
    complex load(memory space, type element, index const& at, condition const& when = true,
                 lane_spread const& lanes = {});
    void store(memory space, type element, index const& at, complex const& value,
               condition const& when = true, lane_spread const& lanes = {});
    void prefetch(memory space, type element, index const& at);
    /// A signal, await or count.
    void use_counter(statement::kind what, index const& at, std::uint64_t limit);
    /// The group's number in the order in which groups really began. It is a barrier.
    index take_ticket(condition const& leads, std::uint64_t max);

    complex lookup(memory space, index const& at);
    /// Reads the tables as 32-bit integers.
    index lookup_integer(index const& at, std::uint64_t max);

    void barrier();
    void branch(condition const& when, std::function<void()> const& body);
    void repeat(std::uint64_t count, std::function<void(index const&)> const& body);

    function finish(function signature);

  private:
    address address_of(memory space, type element, index const& at, lane_spread const& lanes = {});
    address counter(index const& at);
    [[nodiscard]] scalar part_of(memory space) const;
    complex parts_of(node_id value);
    node_id lookup_node(memory space, type element, index const& at, std::uint64_t max);

    graph graph_;
    std::vector<parameter> parameters_;
    std::vector<statement> body_;
};

} // namespace fftrig::ir
