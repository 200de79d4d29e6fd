#pragma once

#include "planner/view.hpp"

#include <optional>
#include <vector>

namespace fftrig {

enum class role {
    transform,
    halved, ///< Transformed, and real on one side.
    batch,
    open_batch ///< K, whose extent is an argument of the kernel.
};

struct dimension {
    u64 extent = 1;
    fftrig::role role = role::batch;
    fftrig::label label = 0;
    /// One work group must hold all of it, and read it all before it writes.
    bool indivisible = false;
    /// It is a batch of every pass that this one is joined with.
    bool counts_units = false;
    u64 fixed_block = 0; ///< If not 0, how much of it a tile takes.
    u64 fixed_lanes = 1; ///< In a chain, how much of that block is one vector.
    /// Only algorithms see other kinds. A pass computes Fourier transforms.
    transform_kind kind = transform_kind::fourier;

    [[nodiscard]] bool is_transformed() const {
        return role == role::transform || role == role::halved;
    }
    /// How much of a batch every tile must take.
    [[nodiscard]] u64 least_block() const {
        return indivisible ? extent : std::max<u64>(fixed_block, 1);
    }
};

/// The spectrum by which a pass that convolves multiplies: the user's, or else a chirp's.
struct filter {
    /// Only its operations count: a `multiply`, perhaps behind a `mirror`.
    std::optional<view> users = std::nullopt;
    form position = {}; ///< Without the transformed dimension, along which it is contiguous.
    table values = {};
    u64 offset = 0; ///< In the schedule's chirps.
};

/// The step between the bins of a real transform and those of the complex one of half its length.
/// See algorithms/packed_reals.cpp.
struct untangling {
    side where;    ///< That of the real transform's bins, of which there are `length` + 1.
    form position; ///< Along the halved axis.
    u64 length;
    u64 columns = 1; ///< The positions that the pass's batches count.
};

/// One trip of the data through the chip. With no transformed dimension it is a copy.
struct pass {
    precision fp = precision::f32;
    int sign = -1;
    /// K is the last. A halved one comes before all others that are transformed.
    std::vector<dimension> dimensions = {};
    view in = {};
    view out = {};
    /// With one, the pass transforms, multiplies and transforms back.
    std::optional<fftrig::filter> filter = std::nullopt;
    std::optional<fftrig::untangling> untangling = std::nullopt;
    /// If the pass is one of a chain, the slots of the local array that they hand over through.
    u64 array_slots = 0;

    [[nodiscard]] view const& at(side s) const { return s == side::in ? in : out; }
    [[nodiscard]] bool halves() const;
    /// Where it multiplies by the user's filter, or null.
    [[nodiscard]] operation::multiply const* product() const;
    [[nodiscard]] operation::resample const* resampling() const {
        return in.find<operation::resample>();
    }
    /// Whether it undoes the window of a first pass that resampled as it loaded.
    [[nodiscard]] bool ends_resampling() const;
    /// Along the axis whose resampling it begins or ends, or null.
    [[nodiscard]] form const* resampled_position() const;
    /// Whether a batch is faster than that axis.
    [[nodiscard]] bool resamples_interleaved_rows() const;
    [[nodiscard]] bool only_resamples() const;
    [[nodiscard]] bool untangles(side s) const { return untangling && untangling->where == s; }
    [[nodiscard]] bool mirrors_columns() const { return untangling && untangling->columns > 1; }
    /// Complex to real runs the stages of real to complex backwards.
    [[nodiscard]] side time_side() const {
        return out.element.is_real && halves() ? side::out : side::in;
    }
    [[nodiscard]] side frequency_side() const {
        return time_side() == side::in ? side::out : side::in;
    }
    [[nodiscard]] transform_type type() const;
};

u64 element_bytes(pass const& p, side s);

/// Elements between neighbours along the dimension.
u64 stride_of(pass const& p, std::size_t dimension, side s);

/// The dimension's extent in memory, which a real transform halves on its complex side.
u64 extent_of(pass const& p, std::size_t dimension, side s);

/// The dimensions' numbers, by rising stride.
std::vector<std::size_t> by_rising_stride(pass const& p, side s);

/// The forms of the filter, the untangling and both views' operations.
std::vector<form const*> positions_of(pass const& p);

/// Drops idle dimensions and merges batch dimensions that continue one another.
pass simplified(pass p);

/// The passes of the transposed matrix. The DFT's is symmetric, so real to complex becomes complex
/// to real: the order is reversed, and each pass's input and output change places.
std::vector<pass> transposed(std::vector<pass> passes);

} // namespace fftrig
