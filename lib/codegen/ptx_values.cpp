#include "codegen/ptx_values.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <utility>

namespace fftrig::ptx {

using ir::memory;
using ir::no_node;
using ir::node;
using ir::node_id;
using ir::op;
using ir::type;
using u64 = std::uint64_t;

namespace {

__extension__ using u128 = unsigned __int128;

/// x / divisor is (x factor) >> shift.
struct reciprocal {
    u64 factor;
    int shift;
};

/// The one of the smallest shift from `least_shift` on that is exact for all x up to `max`.
reciprocal reciprocal_of(u64 divisor, u64 max, int least_shift) {
    for (int shift = least_shift;; ++shift) {
        u128 const factor = (u128{1} << shift) / divisor + 1;
        if ((factor * divisor - (u128{1} << shift)) * max < u128{1} << shift) {
            return {static_cast<u64>(factor), shift};
        }
    }
}

char const* bits(kind width) {
    return width == kind::wide ? ".b64" : ".b32";
}

} // namespace

std::array<std::string, 2> parts_of(std::string const& pair) {
    std::size_t const comma = pair.find(',');
    return {pair.substr(1, comma - 1), pair.substr(comma + 2, pair.size() - comma - 3)};
}

std::string const* values::find(node_id id) const {
    for (scope const& s : scopes_) {
        if (auto const entry = s.nodes.find(id); entry != s.nodes.end()) {
            return &entry->second;
        }
    }
    return nullptr;
}

template <typename... Operands>
std::string values::once(kind of, std::string const& instruction, Operands const&... operands) {
    std::string const text = concat(instruction, concat(' ', operands)...);
    for (scope const& s : scopes_) {
        if (auto const entry = s.integers.find(text); entry != s.integers.end()) {
            return entry->second;
        }
    }
    return scopes_.back().integers[text] = out_.compute_as(of, instruction, operands...);
}

template <typename... Operands>
std::string values::arithmetic(char const* instruction, kind width, Operands const&... operands) {
    return once(width, concat(instruction, out_.suffix(width)), operands...);
}

std::string values::argument(int position) {
    ir::parameter const& p = f_[position];
    return arithmetic("ld.param", p.what == ir::parameter::kind::scale ? kind::real : kind::wide,
                      concat('[', p.name, ']'));
}

void values::keep_only_integers() {
    std::erase_if(scopes_.back().nodes,
                  [&](auto const& entry) { return at(entry.first).type != type::integer; });
}

kind values::kind_of(node_id id) const {
    if (at(id).type == type::integer) {
        return ir::is_wide(at(id)) ? kind::wide : kind::narrow;
    }
    return at(id).type == type::boolean ? kind::predicate : kind::real;
}

kind values::widest_operand(node const& n) const {
    return n.operands[1] == no_node ? kind_of(n.operands[0])
                                    : std::max(kind_of(n.operands[0]), kind_of(n.operands[1]));
}

bool values::is_free(node_id id) const {
    return id == no_node || find(id) != nullptr ||
           (at(id).what != op::lookup && at(id).what != op::counter &&
            std::ranges::all_of(at(id).operands, [&](node_id each) { return is_free(each); }));
}

std::string values::assign_fresh(node_id id) {
    std::string name = out_.fresh(kind_of(id));
    if (at(id).type == type::complex) {
        name = concat('{', name, ", ", out_.fresh(kind::real), '}');
    }
    return scopes_.back().nodes[id] = name;
}

std::string values::operator[](node_id id) {
    node const& n = at(id);
    if (n.what == op::constant) {
        return n.type == type::real ? real_constant(std::bit_cast<double>(n.literal))
                                    : concat(n.literal);
    }
    std::string const* const known = find(id);
    return known != nullptr ? *known : scopes_.back().nodes[id] = compute(id);
}

std::string values::as(kind wanted, node_id id) {
    if (kind_of(id) == wanted || at(id).what == op::constant) {
        return (*this)[id];
    }
    return once(kind::wide, "cvt.u64.u32", (*this)[id]);
}

// Operands are computed in statements of their own, so that no host compiler reorders the code.
std::string values::compute(node_id id) {
    node const& n = at(id);
    if (n.what == op::lookup) {
        std::string const from =
            place({n.space, n.type, n.operands[0], static_cast<std::int64_t>(n.literal)});
        std::string name = assign_fresh(id);
        out_.emit("ld.global.nc" + access_type(n.type), name, from);
        return name;
    }
    if (n.what == op::input) {
        return out_.compute("mov", kind::narrow,
                            std::array{"%tid.x", "%ctaid.x", "%nctaid.x"}[n.literal]);
    }
    if (n.what == op::parameter) {
        return argument(static_cast<int>(n.literal));
    }
    if (n.what == op::select) {
        std::string const test = (*this)[n.operands[0]];
        std::string const if_true = as(kind_of(id), n.operands[1]);
        return out_.compute("selp", kind_of(id), if_true, as(kind_of(id), n.operands[2]), test);
    }
    if (n.what == op::widen_low || n.what == op::widen_high) {
        return widened(n);
    }
    if (n.what == op::narrow) {
        std::string const low = (*this)[n.operands[0]];
        return out_.compute_as(kind::narrow,
                               concat("cvt.rn.", name_of(static_cast<scalar>(n.literal)), "x2.f32"),
                               (*this)[n.operands[1]], low);
    }
    if (n.type == type::integer) {
        return integer(id);
    }
    return n.type == type::boolean ? boolean(n) : real(n);
}

std::string values::widened(node const& n) {
    auto const part = static_cast<scalar>(n.literal);
    bool const is_high = n.what == op::widen_high;
    std::string bits = (*this)[n.operands[0]];
    if (part == scalar::bf16) {
        return out_.compute_as(kind::real, "mov.b32",
                               is_high ? once(kind::narrow, "and.b32", bits, "4294901760")
                                       : once(kind::narrow, "shl.b32", bits, "16"));
    }
    bits = is_high ? arithmetic("shr", kind::narrow, bits, concat(8 * bytes_of(part))) : bits;
    std::string from(name_of(part));
    from[0] = from[0] == 'i' ? 's' : from[0];
    return out_.compute_as(
        kind::real, concat(is_integer(part) ? "cvt.rn" : "cvt", out_.suffix(kind::real), '.', from),
        bits);
}

std::string values::comparison(node const& n) {
    auto const [left, right, unused] = n.operands;
    kind const width = widest_operand(n);
    if (node const& sum = at(left);
        n.what == op::less && sum.what == op::add && at(sum.operands[1]).what == op::constant &&
        at(right).what != op::constant && std::max(sum.max, at(right).max) >> 31 == 0) {
        // x + c < y as y - x > c, so that tests which differ in c share the difference.
        std::string const y = (*this)[right];
        return out_.compute_as(kind::predicate, "setp.gt.s32",
                               arithmetic("sub", width, y, (*this)[sum.operands[0]]),
                               (*this)[sum.operands[1]]);
    }
    std::string const a = as(width, left);
    return out_.compute_as(kind::predicate,
                           concat(n.what == op::less ? "setp.lt" : "setp.eq", out_.suffix(width)),
                           a, as(width, right));
}

std::string values::boolean(node const& n) {
    if (n.what == op::less || n.what == op::equal) {
        return comparison(n);
    }
    std::string const a = (*this)[n.operands[0]];
    return n.what == op::negate ? out_.compute("not", kind::predicate, a)
                                : out_.compute(n.what == op::both ? "and" : "or", kind::predicate,
                                               a, (*this)[n.operands[1]]);
}

std::string values::integer(node_id id) {
    node const& n = at(id);
    kind const width = std::max(kind_of(id), widest_operand(n));
    std::string const a = as(width, n.operands[0]);
    std::string const b = n.what == op::bounded ? "" : as(width, n.operands[1]);
    std::string result = a;
    if (n.what == op::divide) {
        result = at(n.operands[1]).what == op::constant ? quotient(width, n)
                                                        : arithmetic("div", width, a, b);
    } else if (n.what == op::remainder && std::has_single_bit(n.max + 1)) {
        result = once(width, concat("and", bits(width)), a, concat(n.max));
    } else if (n.what == op::remainder) {
        result = arithmetic("sub", width, a, arithmetic("mul.lo", width, quotient(width, n), b));
    } else if (n.what == op::add || n.what == op::subtract) {
        result = arithmetic(n.what == op::add ? "add" : "sub", width, a, b);
    } else if (n.what != op::bounded) {
        result = arithmetic(n.what == op::minimum ? "min" : "mul.lo", width, a, b);
    }
    return width == kind_of(id) ? result : once(kind::narrow, "cvt.u32.u64", result);
}

/// The known range of the dividend often allows a cheaper product than a compiler would find.
std::string values::quotient(kind width, node const& division) {
    std::string const x = as(width, division.operands[0]);
    u64 const max = at(division.operands[0]).max;
    u64 const divisor = at(division.operands[1]).literal;
    auto const shifted = [&](std::string const& value, int by) {
        return by == 0 ? value : arithmetic("shr", width, value, concat(by));
    };
    if (std::has_single_bit(divisor)) {
        return shifted(x, std::countr_zero(divisor));
    }
    int const word = width == kind::wide ? 64 : 32;
    if (auto const [factor, shift] = reciprocal_of(divisor, max, 0);
        shift < word && (u128{factor} * max) >> word == 0) {
        return shifted(arithmetic("mul.lo", width, x, concat(factor)), shift);
    }
    if (max >> (word - 1) != 0) {
        return arithmetic("div", width, x, concat(divisor)); // The factor may not fit a word.
    }
    auto const [factor, shift] = reciprocal_of(divisor, max, word);
    return shifted(arithmetic("mul.hi", width, x, concat(factor)), shift - word);
}

std::string values::real_constant(double value) {
    bool const single = f_.fp == precision::f32;
    unsigned long long const pattern = single
                                           ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                                           : std::bit_cast<u64>(value);
    std::array<char, 20> text{};
    std::snprintf(text.data(), text.size(), single ? "0f%08llX" : "0d%016llX", pattern);
    bool const fits_instruction = single || static_cast<std::uint32_t>(pattern) == 0;
    return lists_constants_ && !fits_instruction
               ? arithmetic("ld.const", kind::real, out_.listed(text.data()))
               : text.data();
}

std::string values::real(node const& n) {
    if (n.what == op::add || n.what == op::subtract) {
        return sum(n);
    }
    std::string const a = (*this)[n.operands[0]];
    if (n.what == op::to_real) {
        return out_.compute_as(kind::real, concat("cvt.rn", out_.suffix(kind::real), ".u32"), a);
    }
    if (n.what == op::multiply) {
        return out_.compute("mul", kind::real, a, (*this)[n.operands[1]]);
    }
    return n.what == op::negate ? out_.compute("neg", kind::real, a)
                                : parts_of(a)[n.what == op::real_part ? 0 : 1];
}

/// The assembler folds a sign into the instruction, but takes time for each line.
std::string values::negative(node_id id) {
    return at(id).what == op::constant ? real_constant(-std::bit_cast<double>(at(id).literal))
                                       : arithmetic("neg", kind::real, (*this)[id]);
}

/// A product that is not yet known is fused into the sum, which costs no more than adding it.
std::string values::sum(node const& n) {
    auto const is_open_product = [&](node_id id) {
        return at(id).what == op::multiply && find(id) == nullptr;
    };
    auto const [left, right, unused] = n.operands;
    bool const subtracts = n.what == op::subtract;
    if (!is_open_product(left) && !is_open_product(right)) {
        std::string const a = (*this)[left];
        return out_.compute(subtracts ? "sub" : "add", kind::real, a, (*this)[right]);
    }
    bool const fuses_right = is_open_product(right);
    std::string addend = (*this)[fuses_right ? left : right];
    node const& product = at(fuses_right ? right : left);
    std::array factors = {(*this)[product.operands[0]], (*this)[product.operands[1]]};
    if (subtracts && fuses_right) {
        std::size_t const which = at(product.operands[0]).what == op::constant ? 0 : 1;
        factors[which] = negative(product.operands[which]);
    } else if (subtracts) {
        addend = negative(right);
    }
    return out_.compute("fma.rn", kind::real, factors[0], factors[1], addend);
}

std::string values::access_type(type element) const {
    return concat(element == type::complex ? ".v2" : "",
                  out_.suffix(element == type::integer ? kind::narrow : kind::real));
}

/// Sums are followed term by term, so that addresses share what their indices share.
std::string values::pointer(memory space, u64 size, node_id index) {
    if (index == no_node) {
        return space == ir::local_memory
                   ? arithmetic("mov", kind::narrow, f_[space].name)
                   : arithmetic("cvta.to.global", kind::wide, argument(space));
    }
    node const& n = at(index);
    return n.what == op::add && (space == ir::local_memory || ir::is_wide(n))
               ? advanced(pointer(space, size, n.operands[0]), space, size, n.operands[1])
               : advanced(pointer(space, size, no_node), space, size, index);
}

std::string values::advanced(std::string const& from, memory space, u64 size, node_id index) {
    if (node const& n = at(index);
        n.what == op::multiply && at(n.operands[1]).what == op::constant) {
        size *= at(n.operands[1]).literal;
        index = n.operands[0];
    }
    if (space == ir::local_memory) {
        return arithmetic("mad.lo", kind::narrow, (*this)[index], concat(size), from);
    }
    if (kind_of(index) == kind::narrow && size >> 32 == 0) {
        // A `mad.wide` by a power of two would be assembled as four instructions.
        return arithmetic("add", kind::wide, from,
                          once(kind::wide, "mul.wide.u32", (*this)[index], concat(size)));
    }
    return arithmetic("mad.lo", kind::wide, as(kind::wide, index), concat(size), from);
}

std::string values::place(ir::address const& at, std::int64_t bytes) {
    u64 const size = f_.element_bytes(at.space, at.element);
    std::string base = pointer(at.space, size, at.base);
    bytes += at.offset * static_cast<std::int64_t>(size);
    if (bytes != static_cast<std::int32_t>(bytes)) {
        base = arithmetic("add", kind::wide, base, concat(std::exchange(bytes, 0)));
    }
    return concat('[', base, '+', bytes, ']');
}

std::string values::is_aligned(memory space) {
    std::string const low = once(kind::wide, "and.b64", pointer(space, 0, no_node),
                                 concat(f_.element_bytes(space, type::complex) - 1));
    return out_.compute_as(kind::predicate, "setp.eq.u64", low, "0");
}

} // namespace fftrig::ptx
