#include "codegen/builder.hpp"

#include <algorithm>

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

int builder::declare(parameter p) {
    auto const known = std::ranges::find_if(parameters_, [&](parameter const& each) {
        return each.what == p.what && each.place == p.place;
    });
    auto const position = static_cast<int>(known - parameters_.begin());
    if (known == parameters_.end()) {
        parameters_.push_back(std::move(p));
    }
    return position;
}

index builder::integer_argument(parameter p, std::uint64_t max) {
    return {graph_, graph_.intern({.what = op::parameter,
                                   .type = type::integer,
                                   .literal = static_cast<std::uint64_t>(declare(std::move(p))),
                                   .max = max})};
}

real builder::scale() {
    // A user's callback may well be named `scale`.
    int const position = declare({parameter::kind::scale, 0, "fftrig_scale"});
    return {graph_, graph_.intern({.what = op::parameter,
                                   .type = type::real,
                                   .literal = static_cast<std::uint64_t>(position)})};
}

real builder::to_real(index const& number) {
    return {graph_,
            graph_.intern({op::to_real, type::real, {number.as_node(graph_), no_node, no_node}})};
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
    scalar const part = part_of(space);
    node_id const value = is_narrow(part) ? graph_.fresh(op::loaded, type::integer, UINT32_MAX)
                                          : graph_.fresh(op::loaded, element);
    body_.push_back({statement::kind::load,
                     when.id(),
                     address_of(space, element, at, lanes),
                     {value, no_node}});
    if (!is_narrow(part)) {
        return parts_of(value);
    }
    auto const widened = [&](op which) {
        return real(
            graph_,
            graph_.intern(
                {which, type::real, {value, no_node, no_node}, static_cast<std::uint64_t>(part)}));
    };
    return {widened(op::widen_low), element == type::complex ? widened(op::widen_high) : real()};
}

void builder::store(memory space, type element, index const& at, complex const& value,
                    condition const& when, lane_spread const& lanes) {
    if (when.never()) {
        return;
    }
    statement s{
        statement::kind::store,
        when.id(),
        address_of(space, element, at, lanes),
        {value.re.as_node(graph_), element == type::complex ? value.im.as_node(graph_) : no_node}};
    if (scalar const part = part_of(space); is_narrow(part)) {
        node_id const high = element == type::complex ? s.values[1] : real().as_node(graph_);
        s.values = {graph_.intern({op::narrow,
                                   type::integer,
                                   {s.values[0], high, no_node},
                                   static_cast<std::uint64_t>(part),
                                   UINT32_MAX}),
                    no_node};
    }
    body_.push_back(s);
}

scalar builder::part_of(memory space) const {
    return space == local_memory ? scalar::f32
                                 : parameters_[static_cast<std::size_t>(space)].port.part;
}

address builder::counter(index const& at) {
    return address_of(declare({parameter::kind::counters, 0, "counters"}), type::integer, at);
}

void builder::prefetch(memory space, type element, index const& at) {
    body_.push_back({.what = statement::kind::prefetch, .at = address_of(space, element, at)});
}

void builder::use_counter(statement::kind what, index const& at, std::uint64_t limit) {
    body_.push_back({.what = what, .at = counter(at), .limit = limit});
}

index builder::take_ticket(condition const& leads, std::uint64_t max) {
    address const shared{local_memory, type::integer};
    branch(leads, [&] {
        node_id const last = (input(builtin::group_count, max + 1) - 1).as_node(graph_);
        node_id const taken = graph_.fresh(op::loaded, type::integer, max);
        body_.push_back({statement::kind::take_ticket, no_node, counter(0), {taken, last}});
        body_.push_back({statement::kind::store, no_node, shared, {taken, no_node}});
    });
    barrier();
    node_id const ticket = graph_.fresh(op::loaded, type::integer, max);
    body_.push_back({statement::kind::load, no_node, shared, {ticket, no_node}});
    barrier();
    return {graph_, ticket};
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
    return {graph_, lookup_node(tables(), type::integer, at, max)};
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
    signature.parameters = std::move(parameters_);
    signature.nodes = graph_.nodes();
    signature.body = std::move(body_);
    return signature;
}

} // namespace fftrig::ir
