#pragma once

#include "codegen/ir.hpp"
#include "codegen/ptx_writer.hpp"

#include <unordered_map>

namespace fftrig::ptx {

/// Computes a function's nodes and addresses, each where it is first asked for.
class values {
  public:
    values(ir::function const& f, writer& out, bool lists_constants)
        : f_(f), out_(out), lists_constants_(lists_constants) {}

    /// A register or a literal. A complex value is a pair of registers in braces.
    std::string operator[](ir::node_id id);
    std::string assign_fresh(ir::node_id id);

    /// An operand in brackets, for the place `bytes` after the address.
    std::string place(ir::address const& at, std::int64_t bytes = 0);
    /// Whether the first address of that memory is a multiple of a complex number's size.
    std::string is_aligned(ir::memory space);
    /// Such as `.v2.f32`.
    [[nodiscard]] std::string access_type(ir::type element) const;
    /// Whether the node may be computed ahead of its guard or loop: it waits for no table or
    /// counter.
    [[nodiscard]] bool is_free(ir::node_id id) const;

    /// What is computed within a scope is unknown after it.
    void open_scope() { scopes_.emplace_back(); }
    void close_scope() { scopes_.pop_back(); }
    void keep_only_integers();

  private:
    struct scope {
        std::unordered_map<ir::node_id, std::string> nodes;
        /// By their instruction's text. Addresses and quotients have parts that are no nodes.
        std::unordered_map<std::string, std::string> integers;
    };

    [[nodiscard]] std::string const* find(ir::node_id id) const;
    template <typename... Operands>
    std::string once(kind of, std::string const& instruction, Operands const&... operands);
    template <typename... Operands>
    std::string arithmetic(char const* instruction, kind width, Operands const&... operands);
    std::string argument(int position);

    [[nodiscard]] ir::node const& at(ir::node_id id) const {
        return f_.nodes[static_cast<std::size_t>(id)];
    }
    [[nodiscard]] kind kind_of(ir::node_id id) const;
    [[nodiscard]] kind widest_operand(ir::node const& n) const;
    std::string as(kind wanted, ir::node_id id);

    std::string compute(ir::node_id id);
    std::string widened(ir::node const& n);
    std::string comparison(ir::node const& n);
    std::string boolean(ir::node const& n);
    std::string integer(ir::node_id id);
    std::string quotient(kind width, ir::node const& division);
    std::string real(ir::node const& n);
    std::string negative(ir::node_id id);
    std::string sum(ir::node const& n);
    std::string real_constant(double value);

    std::string pointer(ir::memory space, std::uint64_t size, ir::node_id index);
    std::string advanced(std::string const& from, ir::memory space, std::uint64_t size,
                         ir::node_id index);

    ir::function const& f_;
    writer& out_;
    bool lists_constants_;
    std::vector<scope> scopes_ = {{}};
};

/// The two registers of a complex value.
std::array<std::string, 2> parts_of(std::string const& pair);

} // namespace fftrig::ptx
