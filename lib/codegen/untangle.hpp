#pragma once

#include "codegen/local_tile.hpp"

// The formulas are in algorithms/packed_reals.cpp.
namespace fftrig {

/// Emits the stage between a complex transform in local memory and a real one's bins in global
/// memory. A task takes a bin and its partner.
class untangler {
  public:
    untangler(ir::builder& b, tiled_pass const& k, tile_place const& place, global_view& bins)
        : b_(b), k_(k), how_(*k.untangling), place_(place), tile_(b, k), bins_(bins) {}

    void emit(stage const& s, std::vector<task> const& tasks);

    /// Multiplies a butterfly's outputs by the twiddles of a column of the stage's table.
    using twiddler =
        std::function<ir::complex_vector(ir::complex_vector, ir::index const& column, int sign)>;
    /// For a stage whose tasks are pairs of butterflies.
    void emit_paired(stage const& s, std::vector<task> const& tasks, twiddler const& twiddled);

  private:
    /// One of the two, where it lies in the tensor and in the tile.
    struct bin {
        point at;
        ir::index slot;
    };

    struct pair {
        ir::index position; ///< Of the first, along the halved axis.
        bin own;
        bin partner;
        /// False where the partner is another task's own bin.
        ir::condition has_partner;
        ir::index column;
        point opposite; ///< The partner in the tile, where bin h is bin 0.
    };

    /// The task of a paired stage. Its slots are those of each butterfly's first element.
    struct butterflies {
        std::vector<pair> pairs;
        ir::condition wanted;
        ir::condition is_self_paired; ///< Each partner is also some task's own bin.
        ir::complex_vector own = {};
        ir::complex_vector partner = {};
    };

    static constexpr std::size_t no_factor = ~std::size_t{0};

    /// The slots leave out one factor.
    pair locate(task const& j, ir::index const& along_axis, std::size_t except = no_factor);
    ir::index slot_of(task const& j, point const& frequencies, u64 image, std::size_t except);
    /// The twiddle of a position, with the constants of the formula.
    ir::complex weight_at(ir::index const& position);
    ir::complex_vector combined(ir::complex const& weight, ir::complex const& a,
                                ir::complex const& b) const;

    butterflies fetch_paired(stage const& s, task const& j);
    ir::complex_vector paired_weights(stage const& s, butterflies const& both);
    void paired_to_bins(stage const& s, butterflies const& both);
    void paired_from_bins(stage const& s, butterflies const& both, twiddler const& twiddled);

    ir::complex read(task const& j, point const& at);
    void write(point const& at, ir::complex const& value, ir::condition const& when = true);
    void to_bins(stage const& s, task const& j, pair const& p, ir::complex_vector const& z);
    void from_bins(stage const& s, task const& j, pair const& p, ir::complex_vector const& x);
    [[nodiscard]] ir::condition has_middle_bin(stage const& s, task const& j) const;

    ir::builder& b_;
    tiled_pass const& k_;
    untangling const& how_;
    tile_place const& place_;
    local_tile tile_;
    global_view& bins_;
};

/// Where a tile that takes mirrored columns finds the element with these coordinates.
point mirror_columns(tiled_pass const& k, point p);

/// False for an element of such a tile that another one loads, or stores.
ir::condition is_own_column(tiled_pass const& k, point const& p, side s);

} // namespace fftrig
