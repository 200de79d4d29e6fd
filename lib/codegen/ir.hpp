#pragma once

#include "core/problem.hpp"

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
    input, ///< One of the `builtin` values.
    parameter,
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
    imaginary_part,
    to_real, ///< Of an integer of 32 bits.
    // Memory holds narrow numbers as the bits of an integer, and `literal` is their `scalar`.
    widen_low,  ///< The real in the lower bits.
    widen_high, ///< The one above that.
    narrow      ///< The bits of two reals, rounded to nearest.
};

enum class builtin : std::uint8_t { thread, group, group_count };

/// The place of a pointer among the function's parameters.
using memory = int;
inline constexpr memory local_memory = -1;

/// How a kernel reaches one memory.
struct port {
    bool real = false;
    bool may_be_unaligned = false;
    bool streaming = false;
    /// A load may fetch its neighbours too, as they will be wanted.
    bool dense = false;
    std::string callback = {};
    /// If it is narrow, an access moves one integer that holds the whole element.
    scalar part = scalar::f32;
};

/// What a kernel asks of its launch.
struct parameter {
    enum class kind : std::uint8_t {
        // Pointers.
        data,
        counters,
        tables,
        chirps,
        user,
        // Integers of 64 bits.
        offset, ///< Elements, which the kernel adds to its indices into `data`.
        /// Bytes, by which it moves a pointer; see `view::moves_pointer`. An OpenCL buffer cannot
        /// be moved outside.
        data_shift,
        user_shift,
        batch_count,
        // A real.
        scale
    };
    kind what;
    std::size_t place = 0; ///< Of data; see `kernel::data`.
    std::string name = {};
    ir::port port = {};

    [[nodiscard]] bool is_pointer() const { return what <= kind::user; }
};

struct node {
    op what;
    ir::type type;
    std::array<node_id, 3> operands = {no_node, no_node, no_node};
    /// A constant's bits, a `builtin`, a parameter's place, a lookup's offset, or a serial number.
    std::uint64_t literal = 0;
    /// An integer's largest value, which decides between 32 and 64 bits.
    std::uint64_t max = 0;
    memory space = local_memory;

    bool operator==(node const&) const = default;
};

inline bool is_wide(node const& n) {
    return n.type == type::integer && n.max >> 32 != 0;
}

/// Element `base + offset` of a memory seen as an array of `element`. The constant is kept apart
/// so that it can become part of the instruction.
struct address {
    memory space = local_memory;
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
        /// After `most_polls` it fails the launch.
        await,
        /// A signal that says nothing about stores.
        count,
        /// The same, which gives the counter's old value and wraps beyond its second value.
        take_ticket,
        /// A hint to bring a line into the last-level cache. It cannot fault. Only PTX gives it.
        prefetch,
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

/// Many seconds. Only launches that share their counters wait so long.
inline constexpr std::uint64_t most_polls = std::uint64_t{1} << 25;

struct function {
    std::string name;
    precision fp;
    std::uint64_t threads;
    std::uint64_t resident_groups;
    std::uint64_t local_elements;
    /// If more than 1, every real is a vector. Tables give all lanes the same value.
    std::uint64_t lanes;
    /// A literal double takes two instructions of its own, and one from constant memory only one.
    /// But that memory must first reach its cache, which pays only for long polynomials.
    bool lists_constants = false;
    std::string callback_source = {};
    bool callbacks_take_user_data = false;
    std::vector<parameter> parameters = {};
    std::vector<node> nodes = {};
    std::vector<statement> body = {};

    /// Local memory is a plain array named `tile`.
    [[nodiscard]] parameter const& operator[](memory space) const {
        static auto const* const tile = new parameter{parameter::kind::data, 0, "tile"};
        return space == local_memory ? *tile : parameters[static_cast<std::size_t>(space)];
    }

    /// Of one element in a memory.
    [[nodiscard]] std::uint64_t element_bytes(memory space, type element) const {
        scalar const part = (*this)[space].port.part;
        std::uint64_t const one = is_narrow(part) ? bytes_of(part) : real_bytes(fp);
        return element == type::integer ? 4 : one * (element == type::complex ? 2 : 1);
    }
};

} // namespace fftrig::ir
