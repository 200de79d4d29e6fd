#pragma once

#include "core/arithmetic.hpp"

#include <vector>

namespace fftrig {

/// A recipe for constants that a kernel reads. Below, w = exp(sign 2 pi i / order).
struct table {
    enum class kind {
        twiddles,    ///< w^(k j) for each k of `numbers` in turn, j < `columns`.
        split_roots, ///< w^j for j < `columns`, then w^(j columns) up to the order.
        chirp,       ///< exp(sign pi i j^2 / order) for j < order.
        /// Its conjugate for |j| < order, around and divided by `columns`. Where the two ends would
        /// overlap, j < 0 prevails.
        chirp_response,
        chirp_response_ahead, ///< The same, but j > 0 prevails.
        bluestein_filter, ///< The response's spectrum over the product of `numbers`, normalised.
        rader_filter,     ///< The same for Rader's convolution.
        /// The local offset of each of Rader's elements, as 32-bit integers. `numbers` holds the
        /// radices and then their strides, and `columns` the offset of element 0.
        rader_slots,
        phases ///< c w^(a j + b) for j < `columns`, where `numbers` holds a, b and c.
    };
    kind what;
    u64 order;
    int sign = -1;
    u64 columns = 0;
    std::vector<u64> numbers = {};

    /// In complex elements.
    [[nodiscard]] u64 size() const;
    bool operator==(table const&) const = default;
};

/// Tables laid one after the other in one buffer.
class table_set {
  public:
    /// Returns the table's offset in complex elements. Equal tables are stored once.
    u64 add(table const& t);

    [[nodiscard]] std::vector<table> const& entries() const { return entries_; }
    [[nodiscard]] u64 offset(std::size_t entry) const;
    [[nodiscard]] u64 size() const { return offset(entries_.size()); }

  private:
    std::vector<table> entries_;
};

/// The powers below `count` that have one non-zero digit in `base`.
std::vector<u64> tabulated_powers(u64 count, u64 base);

/// The `columns` of a `split_roots` table: a power of two near the order's square root.
u64 root_table_columns(u64 order);

} // namespace fftrig
