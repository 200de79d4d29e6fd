#pragma once

#include "fftrig/configuration.hpp"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

// A kernel's body as data. Values without effects form a graph with no fixed place in the code; a
// printer computes each where a statement first needs it, so unused ones vanish.
namespace fftrig::ir {

using node_id = int;
inline constexpr node_id no_node = -1;

enum class type : std::uint8_t { integer, boolean, real, complex };

enum class op : std::uint8_t {
    constant,
    input,   ///< One of the `builtin` values.
    counter, ///< Of a loop.
    loaded,  ///< The result of a load statement.
    lookup,  ///< A read of constant memory.
    add,
    subtract,
    multiply,
    divide,
    remainder,
    minimum,
    bounded, ///< Its operand, known to be at most `max` wherever it is used.
    negate,
    less,
    equal,
    both,
    either,
    select,
    real_part,
    imaginary_part
};

enum class builtin : std::uint8_t {
    thread,
    group,
    in_offset,
    out_offset,
    between_offset,
    batch_count
};

enum class memory : std::uint8_t { in, out, between, counters, local, tables, chirps };

inline constexpr std::array memory_parameters = {memory::in,       memory::out,    memory::between,
                                                 memory::counters, memory::tables, memory::chirps};
inline constexpr std::array integer_parameters = {builtin::in_offset, builtin::out_offset,
                                                  builtin::between_offset, builtin::batch_count};

inline char const* name_of(builtin which) {
    return std::array{"thread", "group", "in_offset", "out_offset", "between_offset", "batch_count"}
        [static_cast<std::size_t>(which)];
}

inline char const* name_of(memory space) {
    return std::array{
        "in", "out", "between", "counters", "tile", "tables", "chirps"}[static_cast<std::size_t>(
        space)];
}

/// Of one element in memory.
inline std::uint64_t bytes_of(type element, precision fp) {
    return element == type::integer
               ? 4
               : static_cast<std::uint64_t>(fp) * (element == type::complex ? 2 : 1);
}

struct node {
    op what;
    ir::type type;
    std::array<node_id, 3> operands = {no_node, no_node, no_node};
    /// A constant's bits, a `builtin`, a lookup's offset, or a serial number.
    std::uint64_t literal = 0;
    /// An integer's largest value, which decides between 32 and 64 bits.
    std::uint64_t max = 0;
    memory space = memory::tables;

    bool operator==(node const&) const = default;
};

inline bool is_wide(node const& n) {
    return n.type == type::integer && n.max >> 32 != 0;
}

/// Element `base + offset` of a memory seen as an array of `element`. The constant is kept apart
/// so that it can become part of the instruction.
struct address {
    memory space = memory::local;
    type element = type::complex;
    node_id base = no_node;
    std::int64_t offset = 0;
    /// In the user's data, lane i is min(i, last lane) strides further. Lanes beyond the end of the
    /// batch thus repeat the last one, and store the same values in the same place.
    std::uint64_t lane_stride = 0;
    node_id last_lane = no_node; ///< None if all lanes are in use.
};

struct statement {
    enum class kind : std::uint8_t {
        load,
        store,
        /// Adds 1 to a counter, after the group's earlier stores. Beyond `limit` it wraps to 0.
        signal,
        /// Waits until a counter is at least `limit`, and then sees the stores that it counted.
        await,
        /// A signal that says nothing about stores.
        count,
        barrier,
        begin_if,
        begin_loop,
        end
    };
    kind what;
    /// A load gives 0 and a store does nothing unless this holds.
    node_id condition = no_node;
    address at = {};
    /// What is loaded, the parts that are stored, or a loop's counter.
    std::array<node_id, 2> values = {no_node, no_node};
    std::uint64_t limit = 0;
};

/// How a kernel reaches the user's data on one side.
struct port {
    bool real = false;
    bool may_be_unaligned = false;
    bool streaming = false;
    /// A load may fetch its neighbours too, as they will be wanted.
    bool dense = false;

    std::string callback = {};
};

/// Its parameters are the members of `kernel_arguments`, in their order.
struct function {
    std::string name;
    precision fp;
    std::uint64_t threads;
    std::uint64_t resident_groups;
    std::uint64_t local_elements;
    /// If more than 1, every real is a vector. Tables give all lanes the same value.
    std::uint64_t lanes;
    port in = {};
    port out = {};
    port between = {};
    std::string callback_source = {};
    bool callbacks_take_user_data = false;
    std::vector<node> nodes = {};
    std::vector<statement> body = {};
};

/// The kernel's own memories are plain arrays.
inline port port_of(function const& f, memory space) {
    if (space == memory::in || space == memory::out) {
        return space == memory::in ? f.in : f.out;
    }
    return space == memory::between ? f.between : port{};
}

} // namespace fftrig::ir
