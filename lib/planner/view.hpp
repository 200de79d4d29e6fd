#pragma once

#include "core/storage.hpp"
#include "planner/table_set.hpp"
#include "planner/window.hpp"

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

/// Of a batch of two: the real and the imaginary part.
inline constexpr label part_label = axis_label(0, 62);

/// A linear function of an element's coordinates. An address may have negative weights, which wrap.
class form {
  public:
    form() = default;
    form(label along, u64 weight) { set(along, weight); }

    [[nodiscard]] u64 operator[](label along) const;
    void set(label along, u64 weight);

  private:
    std::vector<std::pair<label, u64>> weights_;
};

enum class buffer {
    input,
    output,
    scratch,
    parked, ///< A second part of the workspace, which outlasts the chunks of M.
    chirps,
    filter,
    input_imaginary,
    output_imaginary,
    local ///< The array through which chained passes hand over.
};

/// Where a view's data begins, in its elements.
struct operand {
    buffer where = buffer::scratch;
    u64 offset = 0;
    /// How far the beginning moves with the chunk's first m and k. Scratch stays where it is.
    u64 m_stride = 0;
    u64 k_stride = 0;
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
    u64 row_divisor = 1; ///< The row is its form over this, rounded down.
    u64 offset = 0;      ///< Of the roots, in the kernel's tables.
};

/// The value at position 0 is a sum of reals, so its imaginary part is rounding error.
struct real_sum {
    form position;
};

/// Multiplies by gain exp(sign 2 pi i (step position + start) / order), for positions below
/// `count`.
struct phase {
    form position;
    u64 count;
    u64 order;
    int sign;
    u64 step;
    u64 start;
    u64 gain;
    u64 offset = 0; ///< Of its table, in the kernel's.

    [[nodiscard]] table values() const;
};

/// Memory holds the `length` reals of a cosine or sine transform, `stride` apart. They stand for a
/// sequence, and each part of the value at a position is a member of that.
struct symmetry {
    enum class order {
        natural,
        interleaved,    ///< The even-numbered reals rising, and then the odd-numbered ones falling.
        even_extension, ///< a b c d c b
        odd_extension   ///< 0 a b c 0 -c -b -a
    };

    /// Member `first` + `step` position, at the positions from `begin` to below `end`.
    struct part {
        std::int64_t first = 0;
        std::int64_t step = 0; ///< 0 if there is no such part.
        bool is_negated = false;
        u64 begin = 0;
        u64 end = ~u64{0};
    };

    part re = {0, 1};
    part im = {};
    order sequence = order::natural;
    bool alternates = false;  ///< The odd-numbered reals are negated.
    bool is_reversed = false; ///< And then they lie in the opposite order.
    /// Of the first member and of member `length` - 1.
    double first_weight = 1;
    double last_weight = 1;

    form position = {};
    u64 stride = 0;
    u64 length = 0;
    u64 extent = 0; ///< Memory has only so many, as with a `pad`.
};

/// On the way in. Memory holds the window's old samples, and a position is that of a new one. If
/// their bins are real, it holds only half of them.
struct resample {
    form position;
    window shape;
};

/// Undoes what the window does to the bin at a position.
struct correct {
    form position;
    window shape;
};

/// The same on the way out, where the negative bins are wanted too. They are the last of either
/// period, so the bins in the middle of the longer one are dropped, and those above move down.
struct shorten {
    form position;
    window shape;
};

/// Multiplies by an element of the user's filter.
struct multiply {
    form position;
    operand at;
    bool conjugates;
};

/// Multiplies by the launch's scale.
struct scale {};

/// The user's function makes the access.
struct callback {
    std::string name;
};

using any = std::variant<pad, mirror, pair, real_ends, chirp, twiddle, real_sum, phase, symmetry,
                         resample, correct, shorten, multiply, scale, callback>;

} // namespace operation

/// How a pass reads or writes global memory.
struct view {
    operand at;
    element_type element; ///< As the transform sees it.
    /// Without the axis, if any, that a `mirror`, a `pair` or a `symmetry` lays out.
    form address = {};
    /// From the transform to memory. A load goes through them backwards.
    std::vector<operation::any> operations = {};
    /// Complex data that shares a real array's bytes is only sure to be aligned as reals are.
    bool may_be_unaligned = false;

    /// The distance between neighbours along a dimension, in stored elements.
    [[nodiscard]] u64 stride(label along) const;
    /// The element as memory holds it.
    [[nodiscard]] element_type stored() const;
    [[nodiscard]] bool is_local() const { return at.where == buffer::local; }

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
/// The pad along a whole axis, or null.
operation::pad const* pad_along(view const& v, label axis);
view without_pad(view v, label axis);
/// The view with the pad that another has along the axis, if any.
view with_pad_of(view v, view const& other, label axis);
/// The view of a half spectrum, for a pass that computes bins of both halves.
view mirrored(view v, label along, u64 length, u64 radix);
/// The view for a pass in which an axis is cut into digits, with these weights.
view in_digits(view v, label axis, std::vector<u64> const& weights);

} // namespace fftrig
