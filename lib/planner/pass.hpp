#pragma once

#include "fftrig/configuration.hpp"
#include "planner/arithmetic.hpp"

#include <string>
#include <vector>

namespace fftrig {

/// What one step along a dimension adds to each quantity that a `view` uses.
struct weights {
    u64 offset = 0;
    u64 position = 0;
    u64 twiddle_row = 0;
    u64 twiddle_column = 0;
};

enum class role {
    transform,
    batch,
    open_batch ///< K, whose extent is an argument of the kernel.
};

struct dimension {
    u64 extent = 1;
    fftrig::role role = role::batch;
    weights in = {};
    weights out = {};
    u64 filter = 0; ///< The weight in the filter of a pass that convolves.
    /// One work group must hold all of it, and read it all before it writes.
    bool indivisible = false;
    /// Equal for the same dimension in two passes.
    u64 label = 0;
    /// It is a batch of the pass that this one is joined with, too.
    bool counts_units = false;
    u64 fixed_block = 0; ///< If not 0, how much of it a tile takes.
};

/// Axis 0 is M. `digit` counts from 1; 0 is the whole axis.
constexpr u64 axis_label(u64 axis, u64 digit = 0) {
    return axis * 64 + digit;
}

/// How a kernel reads or writes global memory. An element lies at its offset plus its position
/// times `position_stride`. The position counts along the one axis that needs special treatment.
struct view {
    bool real = false;
    u64 length = 0; ///< Of the axis along which positions count.
    u64 position_stride = 0;
    /// Only positions up to length / 2 exist. The others are their conjugates.
    bool half_spectrum = false;
    /// Of positions modulo this, only those up to half of it are computed. 0 means the kernel's own
    /// first radix.
    u64 mirror_radix = 0;
    /// Reals lie two to a complex element, at position / 2.
    bool paired = false;
    /// Values are multiplied by Bluestein's chirp. Positions from `length` on are padding.
    bool chirp = false;
    /// If not 0, values are multiplied by this root of unity to the power of row times column.
    u64 twiddle_order = 0;
    int twiddle_sign = 0;
    /// Complex data that shares a real array's bytes is only sure to be aligned as reals are.
    bool may_be_unaligned = false;
    double scale = 1;
    std::string callback = {};
};

/// One trip of the data through the chip: the job of one kernel.
struct pass {
    precision fp = precision::f32;
    int sign = -1;
    /// A real type applies to the first transformed dimension.
    transform_type type = transform_type::c2c;
    /// Transforms, multiplies by the filter and transforms back.
    bool convolves = false;
    /// Where the schedule's chirps hold that filter, or else the views' chirp.
    u64 chirp_table = 0;
    std::vector<dimension> dimensions = {};
    view in = {};
    view out = {};
    std::string callback_source = {};
    bool callbacks_take_user_data = false;
};

enum class side { in, out };

inline view const& view_of(pass const& p, side s) {
    return s == side::in ? p.in : p.out;
}

inline weights const& weights_of(dimension const& d, side s) {
    return s == side::in ? d.in : d.out;
}

constexpr u64 complex_bytes(precision fp) {
    return 2 * static_cast<u64>(fp);
}

u64 element_bytes(pass const& p, side s);

/// Elements between neighbours along the dimension.
u64 stride_of(pass const& p, std::size_t dimension, side s);

/// The dimension's extent in memory, which a real transform halves on its complex side.
u64 extent_of(pass const& p, std::size_t dimension, side s);

/// The dimensions' numbers, by rising stride.
std::vector<std::size_t> by_rising_stride(pass const& p, side s);

/// Drops idle dimensions and merges batch dimensions that continue one another.
pass simplified(pass p);

/// The same sum read backwards: input and output change places.
pass transposed(pass p);

} // namespace fftrig
