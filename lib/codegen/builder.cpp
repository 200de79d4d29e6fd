#include "codegen/builder.hpp"

namespace fftrig::ir {

address builder::address_of(memory space, type element, index const& at, lane_spread const& lanes) {
    auto const [base, offset] = at.split();
    return {space,  element,      base,
            offset, lanes.stride, lanes.last ? lanes.last->as_node(graph_) : no_node};
}

index builder::input(builtin which, std::uint64_t max) {
    if (max == 0) {
        return 0;
    }
    return {graph_, graph_.intern({.what = op::input,
                                   .type = type::integer,
                                   .literal = static_cast<std::uint64_t>(which),
                                   .max = max})};
}

complex builder::parts_of(node_id value) {
    if (graph_[value].type == type::real) {
        return {{graph_, value}};
    }
    auto const part = [&](op which) {
        return real(graph_, graph_.intern({which, type::real, {value, no_node, no_node}}));
    };
    return {part(op::real_part), part(op::imaginary_part)};
}

complex builder::load(memory space, type element, index const& at, condition const& when,
                      lane_spread const& lanes) {
    if (when.never()) {
        return {};
    }
    node_id const value = graph_.fresh(op::loaded, element);
    body_.push_back({statement::kind::load,
                     when.id(),
                     address_of(space, element, at, lanes),
                     {value, no_node}});
    return parts_of(value);
}

void builder::store(memory space, type element, index const& at, complex const& value,
                    condition const& when, lane_spread const& lanes) {
    if (!when.never()) {
        body_.push_back({statement::kind::store,
                         when.id(),
                         address_of(space, element, at, lanes),
                         {value.re.as_node(graph_),
                          element == type::complex ? value.im.as_node(graph_) : no_node}});
    }
}

void builder::use_counter(statement::kind what, index const& at, std::uint64_t limit) {
    body_.push_back(
        {.what = what, .at = address_of(memory::counters, type::integer, at), .limit = limit});
}

node_id builder::lookup_node(memory space, type element, index const& at, std::uint64_t max) {
    auto const [base, offset] = at.split();
    return graph_.intern({op::lookup,
                          element,
                          {base, no_node, no_node},
                          static_cast<std::uint64_t>(offset),
                          max,
                          space});
}

complex builder::lookup(memory space, index const& at) {
    return parts_of(lookup_node(space, type::complex, at, 0));
}

index builder::lookup_integer(index const& at, std::uint64_t max) {
    return {graph_, lookup_node(memory::tables, type::integer, at, max)};
}

void builder::barrier() {
    body_.push_back({statement::kind::barrier});
}

void builder::branch(condition const& when, std::function<void()> const& body) {
    if (when.always()) {
        body();
    } else if (!when.never()) {
        body_.push_back({statement::kind::begin_if, when.id()});
        body();
        body_.push_back({statement::kind::end});
    }
}

void builder::repeat(std::uint64_t count, std::function<void(index const&)> const& body) {
    if (count == 1) {
        body(0);
        return;
    }
    node_id const counter = graph_.fresh(op::counter, type::integer, count - 1);
    body_.push_back({.what = statement::kind::begin_loop, .values = {counter, no_node}});
    body({graph_, counter});
    body_.push_back({statement::kind::end});
}

function builder::finish(function signature) {
    signature.nodes = graph_.nodes();
    signature.body = std::move(body_);
    return signature;
}

} // namespace fftrig::ir
