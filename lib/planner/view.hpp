#pragma once

#include "core/problem.hpp"
#include "planner/table_set.hpp"

#include <algorithm>
#include <string>
#include <variant>
#include <vector>

namespace fftrig {

/// Names a dimension, and is the same in every pass. Axis 0 is M. `digit` counts from 1, and 0 is
/// the whole axis.
using label = u64;

constexpr label axis_label(u64 axis, u64 digit = 0) {
    return axis * 64 + digit;
}

/// Of a batch of two: a column, and its mirror image.
inline constexpr label image_label = axis_label(0, 63);

/// A linear function of an element's coordinates.
class form {
  public:
    form() = default;
    form(label along, u64 weight) { set(along, weight); }

    [[nodiscard]] u64 operator[](label along) const;
    void set(label along, u64 weight);

  private:
    std::vector<std::pair<label, u64>> weights_;
};

/// What can happen to a value on its way between a transform and memory.
namespace operation {

/// Positions from `length` on are zero on the way in, and dropped on the way out.
struct pad {
    form position;
    u64 length;
};

/// Memory has only the positions up to length / 2, `stride` apart. The rest are their conjugates.
struct mirror {
    form position;
    u64 length;
    u64 stride;
    /// Of positions modulo this, only those up to half of it are computed. 0 means the pass's own
    /// first radix.
    u64 radix;
    /// The conjugates are not read. Bins count twice in their place, if only the real part is kept.
    bool doubles = false;
};

/// Reals lie two to a complex element, and those lie `stride` reals apart.
struct pair {
    form position;
    u64 stride;
};

/// Only the real parts of positions 0 and `last` count, and they share the element at position 0.
struct real_ends {
    form position;
    u64 last;
};

/// Multiplies by Bluestein's chirp.
struct chirp {
    form position;
    table values;
    u64 offset = 0; ///< In the schedule's chirps.
};

/// Multiplies by exp(sign 2 pi i row column / order).
struct twiddle {
    form row;
    form column;
    u64 order;
    int sign;
    u64 offset = 0; ///< Of the roots, in the kernel's tables.
};

/// The value at position 0 is a sum of reals, so its imaginary part is rounding error.
struct real_sum {
    form position;
};

/// Multiplies by the launch's scale.
struct scale {};

/// The user's function makes the access.
struct callback {
    std::string name;
};

using any = std::variant<pad, mirror, pair, real_ends, chirp, twiddle, real_sum, scale, callback>;

} // namespace operation

/// `parked` is a second part of the workspace, which outlasts the chunks of M.
enum class buffer { input, output, scratch, parked, chirps };

/// Where a view's data begins, in its elements.
struct operand {
    buffer where = buffer::scratch;
    u64 offset = 0;
    /// How far the beginning moves with the chunk's first m and k. Scratch stays where it is.
    u64 m_stride = 0;
    u64 k_stride = 0;
};

/// How a pass reads or writes global memory.
struct view {
    operand at;
    element_type element;
    /// Without the axis, if any, that a `mirror` or a `pair` lays out.
    form address = {};
    /// From the transform to memory. A load goes through them backwards.
    std::vector<operation::any> operations = {};
    /// Complex data that shares a real array's bytes is only sure to be aligned as reals are.
    bool may_be_unaligned = false;

    /// Elements between neighbours along a dimension.
    [[nodiscard]] u64 stride(label along) const;

    /// Whether an offset into its buffer moves the pointer, and not the indices. A callback must
    /// see the indices as they are, and an offset may be half of an unaligned element.
    [[nodiscard]] bool moves_pointer() const {
        return may_be_unaligned || find<operation::callback>() != nullptr;
    }

    /// Null if there is none of this kind.
    template <typename Operation>
    [[nodiscard]] Operation const* find() const {
        auto const found = std::ranges::find_if(
            operations, [](auto const& each) { return std::holds_alternative<Operation>(each); });
        return found == operations.end() ? nullptr : &std::get<Operation>(*found);
    }
};

/// Visits the forms of a view's operations.
template <typename View, typename Visitor>
void for_each_position(View& v, Visitor visit) {
    for (auto& each : v.operations) {
        std::visit(
            [&](auto& op) {
                if constexpr (requires { op.position; }) {
                    visit(op.position);
                } else if constexpr (requires { op.row; }) {
                    visit(op.row);
                    visit(op.column);
                }
            },
            each);
    }
}

/// The view with one more operation, next to the transform.
view with(view v, operation::any op);
/// The same memory, to hold results between passes.
view plain(view v);
/// The view of a half spectrum, for a pass that computes bins of both halves.
view mirrored(view v, label along, u64 length, u64 radix);
/// The view for a pass in which an axis is cut into digits, with these weights.
view in_digits(view v, label axis, std::vector<u64> const& weights);

} // namespace fftrig
