#include "codegen/dialect.hpp"

#include "codegen/lane_access.hpp"
#include "codegen/narrow_printer.hpp"
#include "core/text.hpp"

#include <bit>

#include <set>

namespace fftrig {

namespace {

using kind = ir::parameter::kind;
using ir::no_node;
using ir::node;
using ir::node_id;
using ir::op;
using ir::statement;
using ir::type;

char const* symbol(op what) {
    switch (what) {
    case op::add:
        return " + ";
    case op::subtract:
        return " - ";
    case op::multiply:
        return " * ";
    case op::divide:
        return " / ";
    case op::remainder:
        return " % ";
    case op::less:
        return " < ";
    case op::equal:
        return " == ";
    case op::both:
        return " && ";
    default:
        return " || ";
    }
}

class function_printer {
  public:
    function_printer(ir::function const& f, dialect const& language)
        : f_(f), language_(language), real_(real_type_name(f.fp)), uses_(f.nodes.size()),
          names_(f.nodes.size()) {
        for (statement const& s : f.body) {
            for (node_id const id :
                 {s.condition, s.at.base, s.at.last_lane, s.values[0], s.values[1]}) {
                count_use(id);
            }
        }
    }

    std::string run() {
        text_ = language_.opening(f_, parameters());
        shift_pointers();
        for (auto s = f_.body.begin(); s != f_.body.end(); ++s) {
            if (s->what == statement::kind::load &&
                (s->condition != no_node || spreads_over_lanes(s->at))) {
                auto last = s;
                while (last + 1 != f_.body.end() && (last + 1)->what == s->what &&
                       (last + 1)->condition == s->condition) {
                    ++last;
                }
                print_guarded_loads({s, last + 1});
                s = last;
            } else {
                print(*s);
            }
        }
        return text_ + "}\n";
    }

  private:
    [[nodiscard]] node const& at(node_id id) const {
        return f_.nodes[static_cast<std::size_t>(id)];
    }

    std::string& variable(node_id id) { return names_[static_cast<std::size_t>(id)]; }

    /// A product with a constant is written out in each sum that uses it.
    [[nodiscard]] bool is_scaling(node_id id) const {
        node const& n = at(id);
        return n.what == op::multiply && n.type == type::real &&
               at(n.operands[1]).what == op::constant;
    }

    void count_use(node_id id) {
        if (id != no_node && (uses_[static_cast<std::size_t>(id)]++ == 0 || is_scaling(id))) {
            for (node_id const operand : at(id).operands) {
                count_use(operand);
            }
        }
    }

    // Types and memory.

    [[nodiscard]] std::string type_name(type t, std::uint64_t lanes = 1, bool wide = false) const {
        switch (t) {
        case type::integer:
            return std::string(language_.integer(wide));
        case type::boolean:
            return "bool";
        default:
            std::uint64_t const reals = t == type::real ? lanes : 2 * lanes;
            return reals == 1 ? real_ : concat(real_, reals);
        }
    }

    [[nodiscard]] std::uint64_t lanes_of(node const& n) const {
        return n.what == op::lookup ? 1 : f_.lanes;
    }

    std::string pair(std::string const& re, std::string const& im) {
        if (f_.lanes == 1) {
            return language_.pair(real_, re, im);
        }
        std::string const half = type_name(type::real, f_.lanes);
        return concat('(', type_name(type::complex, f_.lanes), ")((", half, ")(", re, "), (", half,
                      ")(", im, "))");
    }

    /// What a pointer points to.
    static type declared_element(ir::parameter const& p) {
        if (p.what == kind::counters) {
            return type::integer;
        }
        return p.port.real || p.port.may_be_unaligned ? type::real : type::complex;
    }

    [[nodiscard]] std::string type_of(ir::parameter const& p) const {
        if (!p.is_pointer()) {
            return p.what == kind::scale ? real_ : std::string(language_.integer(true));
        }
        if (is_narrow(p.port.part)) {
            return concat(language_.qualifier(0), bits_type(bytes_of(p.port.part)), '*');
        }
        return concat(
            language_.qualifier(0), p.what == kind::user ? "void" : type_name(declared_element(p)),
            p.what == kind::tables || p.what == kind::chirps ? " const* __restrict__" : "*");
    }

    [[nodiscard]] std::string parameters() const {
        std::vector<std::string> list;
        list.reserve(f_.parameters.size());
        for (ir::parameter const& p : f_.parameters) {
            list.push_back(concat(type_of(p), ' ', p.name));
        }
        return "\n    " + join(list, ",\n    ");
    }

    /// A shift is declared right after its pointer.
    void shift_pointers() {
        for (auto p = f_.parameters.begin(); p != f_.parameters.end(); ++p) {
            if (p->what == kind::data_shift || p->what == kind::user_shift) {
                ir::parameter const& moved = *(p - 1);
                line(concat(moved.name, " = (", type_of(moved), ")((", language_.qualifier(0),
                            "char*)", moved.name, " + ", p->name, ");"));
            }
        }
    }

    /// A real is always aligned.
    [[nodiscard]] ir::port port_of(ir::address const& a) const {
        ir::port port = f_[a.space].port;
        port.may_be_unaligned = port.may_be_unaligned && a.element == type::complex;
        return port;
    }

    std::string pointer(ir::address const& a) {
        std::string text = f_[a.space].name;
        bool const in_reals = port_of(a).may_be_unaligned;
        if (!in_reals && a.element != declared_element(f_[a.space])) {
            text = concat('(', language_.qualifier(a.space), type_name(a.element, f_.lanes), "*)",
                          text);
        }
        if (a.base != no_node) {
            text += concat(" + ", in_reals ? "2 * " : "", value(a.base));
        }
        return a.offset == 0 ? text : concat(text, " + ", a.offset * (in_reals ? 2 : 1));
    }

    /// `stored` is empty for a load.
    std::string call_back(ir::address const& a, std::string const& stored) {
        return language_.call(f_[a.space].port.callback,
                              concat(f_[a.space].name, ", ", value(a.base), " + ", a.offset,
                                     stored.empty() ? "" : ", ", stored,
                                     f_.callbacks_take_user_data ? ", user" : ""),
                              stored.empty());
    }

    /// The integers that hold a narrow element: one, or its two parts if they may be unaligned.
    std::vector<std::string> narrow_places(ir::address const& a) {
        std::string const first =
            concat(f_[a.space].name, " + ", a.element == type::complex ? "2 * (" : "(",
                   value(a.base), " + ", a.offset, ')');
        if (port_of(a).may_be_unaligned) {
            return {concat('(', first, ")[0]"), concat('(', first, ")[1]")};
        }
        return {concat("*(", language_.qualifier(0),
                       bits_type(f_.element_bytes(a.space, a.element)), "*)(", first, ')')};
    }

    std::string read(ir::address const& a) {
        ir::port const port = port_of(a);
        if (is_narrow(port.part)) {
            auto const places = narrow_places(a);
            return places.size() == 1 ? places[0]
                                      : concat(places[0], " | (unsigned int)", places[1], " << ",
                                               8 * bytes_of(port.part));
        }
        return port.callback.empty() ? language_.load(port, f_[a.space].name, pointer(a))
                                     : call_back(a, "");
    }

    std::string write(ir::address const& a, std::string const& stored) {
        ir::port const port = port_of(a);
        if (is_narrow(port.part)) {
            auto const places = narrow_places(a);
            return concat(places[0], " = ", stored,
                          places.size() == 1 ? ""
                                             : concat(", ", places[1], " = ", stored, " >> 16"));
        }
        return port.callback.empty() ? language_.store(port, f_[a.space].name, pointer(a), stored)
                                     : call_back(a, stored);
    }

    [[nodiscard]] bool spreads_over_lanes(ir::address const& a) const {
        return f_.lanes > 1 && a.space != ir::local_memory;
    }

    lane_access lanes_at(ir::address const& a) {
        std::string first = pointer(a);
        return {f_, a, std::move(first), a.last_lane == no_node ? "" : value(a.last_lane)};
    }

    // Values.

    [[nodiscard]] std::string constant(node const& n) const {
        if (n.type == type::integer) {
            return concat(n.literal, is_wide(n) ? "UL" : "u");
        }
        auto const number = std::bit_cast<double>(n.literal);
        bool const single = f_.fp == precision::f32;
        std::string const digits = single ? concat(static_cast<float>(number)) : concat(number);
        return concat(digits, digits.find_first_of(".e") == std::string::npos ? ".0" : "",
                      single ? "f" : "");
    }

    /// An integer operation runs in 64 bits if its result or an operand needs them.
    std::string integer_operation(node const& n) {
        bool const wide = is_wide(n) || is_wide(at(n.operands[0])) ||
                          (n.operands[1] != no_node && is_wide(at(n.operands[1])));
        auto const operand = [&](std::size_t i) {
            return wide && !is_wide(at(n.operands[i]))
                       ? concat('(', language_.integer(true), ')', value(n.operands[i]))
                       : value(n.operands[i]);
        };
        std::string text = operand(0);
        if (n.what == op::minimum) {
            text = concat("min(", text, ", ", operand(1), ')');
        } else if (n.what != op::bounded) {
            text = concat('(', text, symbol(n.what), operand(1), ')');
        }
        return wide && !is_wide(n) ? concat('(', language_.integer(false), ')', text) : text;
    }

    std::string expression(node const& n) {
        if (n.what == op::lookup) {
            return read({n.space, n.type, n.operands[0], static_cast<std::int64_t>(n.literal)});
        }
        if (n.what == op::narrow) {
            std::string const low = value(n.operands[0]);
            return narrowed(static_cast<scalar>(n.literal), low, value(n.operands[1]));
        }
        if (n.type == type::integer && n.what != op::select) {
            return integer_operation(n);
        }
        std::string const first = value(n.operands[0]);
        switch (n.what) {
        case op::real_part:
            return first + (lanes_of(at(n.operands[0])) == 1 ? ".x" : ".lo");
        case op::imaginary_part:
            return first + (lanes_of(at(n.operands[0])) == 1 ? ".y" : ".hi");
        case op::to_real:
            return concat("((", real_, ')', first, ')');
        case op::widen_low:
        case op::widen_high:
            return widened(static_cast<scalar>(n.literal), first, n.what == op::widen_high, real_);
        case op::negate:
            return concat(n.type == type::boolean ? "(!" : "(-", first, ')');
        case op::select: {
            std::string const if_true = value(n.operands[1]);
            return concat('(', first, " ? ", if_true, " : ", value(n.operands[2]), ')');
        }
        default:
            return concat('(', first, symbol(n.what), value(n.operands[1]), ')');
        }
    }

    /// An expression for the node. What is used more than once is first given a name.
    std::string value(node_id id) {
        node const& n = at(id);
        if (n.what == op::constant) {
            return constant(n);
        }
        if (n.what == op::input) {
            return std::string(language_.builtin(static_cast<ir::builtin>(n.literal)));
        }
        if (n.what == op::parameter) {
            return f_.parameters[n.literal].name;
        }
        if (!variable(id).empty()) {
            return variable(id);
        }
        std::string text = expression(n);
        bool const is_part = n.what == op::real_part || n.what == op::imaginary_part;
        // A product that stands in the sum that uses it can become one fused instruction.
        if (is_part || is_scaling(id) ||
            (uses_[static_cast<std::size_t>(id)] == 1 && n.what != op::lookup)) {
            return text;
        }
        declare(id, text);
        return variable(id);
    }

    void declare(node_id id, std::string const& initial) {
        variable(id) = concat(at(id).type == type::integer ? 'i' : 'v', next_name_++);
        scopes_.back().push_back(id);
        line(concat(type_name(at(id).type, lanes_of(at(id)), is_wide(at(id))), ' ', variable(id),
                    " = ", initial, ';'));
    }

    // Statements.

    void line(std::string const& code) {
        text_ += concat(std::string(2 * scopes_.size(), ' '), code, '\n');
    }

    void open_scope(std::string const& head) {
        line(head + " {");
        scopes_.emplace_back();
    }

    void open_branch(node_id condition) {
        std::string const test = value(condition);
        open_scope(test.front() == '(' ? "if " + test : concat("if (", test, ')'));
    }

    void close_scope() {
        for (node_id const id : scopes_.back()) {
            variable(id).clear();
        }
        scopes_.pop_back();
        line("}");
    }

    template <typename Body>
    void guarded(node_id condition, Body body) {
        if (condition == no_node) {
            body();
            return;
        }
        open_branch(condition);
        body();
        close_scope();
    }

    /// Addresses are computed under the guard, as they may read tables.
    void print_guarded_loads(std::vector<statement> const& loads) {
        for (statement const& s : loads) {
            declare(s.values[0], at(s.values[0]).type != type::complex ? "0" : pair("0", "0"));
        }
        guarded(loads.front().condition, [&] {
            for (statement const& s : loads) {
                std::string const target = variable(s.values[0]);
                line(spreads_over_lanes(s.at) ? lanes_at(s.at).gather(target)
                                              : concat(target, " = ", read(s.at), ';'));
            }
        });
    }

    void print_store(statement const& s) {
        std::string const re = value(s.values[0]);
        std::string const stored = s.values[1] == no_node ? re : pair(re, value(s.values[1]));
        guarded(s.condition, [&] {
            line(spreads_over_lanes(s.at) ? lanes_at(s.at).scatter(stored)
                                          : write(s.at, stored) + ';');
        });
    }

    void print(statement const& s) {
        switch (s.what) {
        case statement::kind::load:
            return declare(s.values[0], read(s.at));
        case statement::kind::store:
            return print_store(s);
        case statement::kind::signal:
        case statement::kind::await:
        case statement::kind::count:
            return line(language_.use_counter(s, pointer(s.at)));
        case statement::kind::prefetch:
            return;
        case statement::kind::take_ticket: {
            std::string const last = value(s.values[1]);
            return declare(s.values[0], language_.take_ticket(pointer(s.at), last));
        }
        case statement::kind::barrier:
            // Reading a twiddle again is cheaper than holding it through a stage.
            for (node_id const id : scopes_.back()) {
                if (at(id).type != type::integer) {
                    variable(id).clear();
                }
            }
            return line(concat(language_.barrier(), ';'));
        case statement::kind::begin_if:
            return open_branch(s.condition);
        case statement::kind::begin_loop: {
            std::string const& i = variable(s.values[0]) = concat('i', next_name_++);
            line("#pragma unroll 1");
            return open_scope(concat("for (", language_.integer(false), ' ', i, " = 0; ", i, " < ",
                                     at(s.values[0]).max + 1, "u; ++", i, ')'));
        }
        case statement::kind::end:
            return close_scope();
        }
    }

    ir::function const& f_;
    dialect const& language_;
    std::string real_;
    std::vector<int> uses_;
    std::vector<std::string> names_; ///< Empty where the node has no name in scope.
    std::vector<std::vector<node_id>> scopes_ = {{}};
    int next_name_ = 0;
    std::string text_;
};

} // namespace

std::string dialect::print(std::vector<ir::function> const& functions) const {
    std::string text;
    std::set<std::string> printed;
    auto const append_once = [&](std::string const& part) {
        if (printed.insert(part).second) {
            text += part;
        }
    };
    for (ir::function const& f : functions) {
        append_once(prelude(f));
        if (std::ranges::any_of(f.parameters,
                                [](auto const& p) { return is_narrow(p.port.part); })) {
            append_once(conversions());
        }
        if (!f.callback_source.empty()) {
            append_once(callbacks(f.callback_source));
        }
        append_once(function_printer(f, *this).run());
    }
    return text;
}

} // namespace fftrig
