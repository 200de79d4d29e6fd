#include "codegen/ptx_printer.hpp"

#include "codegen/ptx_values.hpp"

#include <algorithm>
#include <set>
#include <span>

namespace fftrig {

namespace ptx {

namespace {

using ir::memory;
using ir::no_node;
using ir::statement;
using ir::type;
using accesses = std::span<statement const>;

class entry_printer {
  public:
    entry_printer(ir::function const& f, bool may_list_constants)
        : f_(f), out_(f.fp), values_(f, out_, f.lists_constants && may_list_constants) {}

    [[nodiscard]] std::size_t constant_count() const { return out_.constant_count(); }

    std::string run(bool overlaps) {
        if (overlaps) {
            out_.emit(wait_for_earlier_kernel, "");
        }
        for (auto s = f_.body.begin(); s != f_.body.end();) {
            if (s->what == statement::kind::begin_if) {
                hoist_first_store({s + 1, f_.body.end()});
            }
            if (!is_access(*s)) {
                print(*s++);
                continue;
            }
            auto const end = std::find_if(s, f_.body.end(), [&](statement const& next) {
                return next.what != s->what || next.at.space != s->at.space;
            });
            print_accesses({s, end});
            s = end;
        }
        return concat(".visible .entry ", f_.name, '(', parameters(), ")\n.maxntid ", f_.threads,
                      ", 1, 1\n.minnctapersm ", f_.resident_groups, "\n{\n", out_.body(),
                      "  ret;\n}\n");
    }

  private:
    struct block {
        std::string label; ///< After a branch, or at the top of a loop.
        ir::node_id counter = no_node;
    };

    [[nodiscard]] std::string parameters() const {
        std::vector<std::string> list;
        for (ir::parameter const& p : f_.parameters) {
            bool const is_real = p.what == ir::parameter::kind::scale;
            list.push_back(
                concat("\n  .param ", out_.suffix(is_real ? kind::real : kind::wide), ' ', p.name));
        }
        return join(list, ",");
    }

    static bool is_access(statement const& s) {
        return s.what == statement::kind::load || s.what == statement::kind::store;
    }

    /// The branches of a thread's tasks store through the same pointer, or a part of it.
    void hoist_first_store(std::span<statement const> branch) {
        auto const first = std::ranges::find_if(
            branch, [](statement const& s) { return s.what != statement::kind::load; });
        if (first->what == statement::kind::store && values_.is_free(first->at.base)) {
            values_.place(first->at);
        }
    }

    void open_branch(std::string const& unless) {
        blocks_.push_back({out_.new_label()});
        out_.emit(concat('@', unless, " bra"), blocks_.back().label);
        values_.open_scope();
    }

    void open_loop(ir::node_id counter) {
        blocks_.push_back({out_.new_label(), counter});
        out_.emit("mov.u32", values_.assign_fresh(counter), "0");
        out_.place(blocks_.back().label);
        out_.emit(".pragma", "\"nounroll\"");
        values_.open_scope();
    }

    void close_block() {
        auto const [label, counter] = blocks_.back();
        blocks_.pop_back();
        values_.close_scope();
        if (counter == no_node) {
            return out_.place(label);
        }
        std::string const i = values_[counter];
        out_.emit("add.u32", i, i, "1");
        repeat_while_below(i, f_.nodes[static_cast<std::size_t>(counter)].max + 1, label);
    }

    void repeat_while_below(std::string const& value, std::uint64_t limit,
                            std::string const& label) {
        std::string const again =
            out_.compute_as(kind::predicate, "setp.lt.u32", value, concat(limit));
        out_.emit(concat('@', again, " bra"), label);
    }

    /// Cuts the accesses into those that one branch guards. An unguarded one stands alone, so that
    /// its operands are computed right before it.
    static std::vector<accesses> by_guard(accesses all) {
        std::vector<accesses> parts;
        for (std::size_t i = 0; i < all.size(); i += parts.back().size()) {
            std::size_t count = 1;
            while (all[i].condition != no_node && i + count < all.size() &&
                   all[i + count].condition == all[i].condition) {
                ++count;
            }
            parts.push_back(all.subspan(i, count));
        }
        return parts;
    }

    /// Loads or stores of one memory, which share the test of its alignment.
    void print_accesses(accesses all) {
        memory const space = all.front().at.space;
        if (!f_[space].port.may_be_unaligned) {
            for (accesses const part : by_guard(all)) {
                std::ranges::for_each(part, [&](statement const& s) { prepare(s); });
                print_guarded(part, false);
            }
            return;
        }
        std::ranges::for_each(all, [&](statement const& s) { prepare(s); });
        std::string const done = out_.new_label();
        open_branch('!' + values_.is_aligned(space));
        std::ranges::for_each(by_guard(all), [&](accesses part) { print_guarded(part, false); });
        out_.emit("bra.uni", done);
        close_block();
        values_.open_scope();
        std::ranges::for_each(by_guard(all), [&](accesses part) { print_guarded(part, true); });
        values_.close_scope();
        out_.place(done);
    }

    /// Does what needs no guard, so that later statements can share it.
    void prepare(statement const& s) {
        if (s.condition != no_node) {
            values_[s.condition];
        }
        if (s.condition == no_node || values_.is_free(s.at.base)) {
            values_.place(s.at);
        }
        if (s.what == statement::kind::store) {
            data_of(s);
            return;
        }
        std::string const target = values_.assign_fresh(s.values[0]);
        if (s.condition != no_node && is_narrow(f_[s.at.space].port.part)) {
            out_.emit("mov.u32", target, "0");
        } else if (s.condition != no_node) {
            for (std::string const& part : parts(s, target)) {
                out_.emit(concat("mov", out_.suffix(kind::real)), part, "0d0000000000000000");
            }
        }
    }

    static std::vector<std::string> parts(statement const& s, std::string const& data) {
        if (s.at.element != type::complex) {
            return {data};
        }
        auto const [re, im] = parts_of(data);
        return {re, im};
    }

    std::string data_of(statement const& s) {
        std::string const first = values_[s.values[0]];
        return s.values[1] == no_node ? first : concat('{', first, ", ", values_[s.values[1]], '}');
    }

    void print_guarded(accesses part, bool in_halves) {
        ir::node_id const condition = part.front().condition;
        if (condition != no_node) {
            open_branch('!' + values_[condition]);
        }
        for (statement const& s : part) {
            print_access(s, in_halves);
        }
        if (condition != no_node) {
            close_block();
        }
    }

    /// Without its type.
    [[nodiscard]] std::string access_name(statement const& s) const {
        ir::port const& port = f_[s.at.space].port;
        return concat(s.what == statement::kind::load ? "ld" : "st",
                      s.at.space == ir::local_memory ? ".shared" : ".global",
                      port.streaming ? ".cs" : "", port.dense ? ".L2::256B" : "");
    }

    void print_narrow_access(statement const& s, bool in_halves) {
        u64 const bytes = f_.element_bytes(s.at.space, in_halves ? type::real : s.at.element);
        bool const has_two = in_halves && s.at.element == type::complex;
        std::string const instruction = concat(access_name(s), ".u", 8 * bytes);
        std::string const data = data_of(s);
        auto const upper_place = [&] {
            return values_.place(s.at, static_cast<std::int64_t>(bytes));
        };
        if (s.what == statement::kind::load) {
            out_.emit(instruction, data, values_.place(s.at));
            if (has_two) {
                std::string const upper = out_.compute_as(kind::narrow, instruction, upper_place());
                out_.emit("mad.lo.u32", data, upper, concat(1U << 8 * bytes), data);
            }
            return;
        }
        out_.emit(instruction, values_.place(s.at), data);
        if (has_two) {
            std::string const upper = out_.compute("shr", kind::narrow, data, "16");
            out_.emit(instruction, upper_place(), upper);
        }
    }

    void print_access(statement const& s, bool in_halves) {
        if (is_narrow(f_[s.at.space].port.part)) {
            return print_narrow_access(s, in_halves);
        }
        bool const loads = s.what == statement::kind::load;
        std::string const instruction =
            access_name(s) + values_.access_type(in_halves ? type::real : s.at.element);
        std::int64_t bytes = 0;
        for (std::string const& data : in_halves ? parts(s, data_of(s)) : std::vector{data_of(s)}) {
            std::string const place = values_.place(s.at, bytes);
            out_.emit(instruction, loads ? data : place, loads ? place : data);
            bytes += static_cast<std::int64_t>(real_bytes(f_.fp));
        }
    }

    /// A load that acquires empties the first-level cache. Polling with those would slow the groups
    /// that are waited for, so that ever more wait.
    void await(statement const& s) {
        std::string const counter = values_.place(s.at);
        auto const read = [&](char const* order) {
            return out_.compute(concat("ld.", order, ".gpu.global"), kind::narrow, counter);
        };
        open_branch(
            out_.compute_as(kind::predicate, "setp.gt.u32", read("acquire"), concat(s.limit - 1)));
        std::string const top = out_.new_label();
        std::string const polls = out_.compute("mov", kind::narrow, "0");
        out_.place(top);
        out_.emit("add.u32", polls, polls, "1");
        out_.emit(
            '@' + out_.compute_as(kind::predicate, "setp.eq.u32", polls, concat(ir::most_polls)),
            "trap");
        repeat_while_below(read("relaxed"), s.limit, top);
        read("acquire");
        close_block();
    }

    void print(statement const& s) {
        switch (s.what) {
        case statement::kind::await:
            return await(s);
        case statement::kind::signal:
            return out_.emit("red.release.gpu.global.inc.u32", values_.place(s.at),
                             concat(s.limit));
        case statement::kind::count:
            return out_.emit("red.relaxed.gpu.global.inc.u32", values_.place(s.at),
                             concat(s.limit));
        case statement::kind::prefetch:
            return out_.emit("prefetch.global.L2", values_.place(s.at));
        case statement::kind::take_ticket: {
            std::string const counter = values_.place(s.at);
            std::string const last = values_[s.values[1]];
            return out_.emit("atom.relaxed.gpu.global.inc.u32", values_.assign_fresh(s.values[0]),
                             counter, last);
        }
        case statement::kind::barrier:
            // Reading a twiddle again is cheaper than holding it through a stage.
            values_.keep_only_integers();
            return out_.emit("bar.sync", "0");
        case statement::kind::begin_if:
            return open_branch('!' + values_[s.condition]);
        case statement::kind::begin_loop:
            return open_loop(s.values[0]);
        default:
            return close_block();
        }
    }

    ir::function const& f_;
    writer out_;
    values values_;
    std::vector<block> blocks_;
};

} // namespace

} // namespace ptx

std::string print_ptx(std::vector<ir::function> const& functions, bool overlaps) {
    std::string text = concat(".version ", overlaps ? "7.8" : "7.4", "\n.target sm_",
                              overlaps ? oldest_overlapping_architecture : oldest_ptx_architecture,
                              "\n.address_size 64\n.extern .shared .align 16 .b8 ", "tile[];\n");
    // The functions of a module share 64 KiB of constant memory, and none needs more than 8.
    constexpr std::size_t most_earlier_constants = (56 << 10) / sizeof(double);
    std::size_t constants = 0;
    std::set<std::string> printed;
    for (ir::function const& f : functions) {
        if (printed.insert(f.name).second) {
            ptx::entry_printer printer(f, constants < most_earlier_constants);
            text += printer.run(overlaps);
            constants += printer.constant_count();
        }
    }
    return text;
}

} // namespace fftrig
