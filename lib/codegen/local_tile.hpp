#pragma once

#include "codegen/tasks.hpp"

#include <vector>

namespace fftrig {

/// Emits the addresses of a tile's elements in local memory.
class local_tile {
  public:
    local_tile(ir::builder& b, tiled_pass const& k) : b_(b), k_(k) {}

    /// Of element i of a task's butterfly. The reals of a Hermitian factor lie two to a slot.
    ir::index element(stage const& s, task const& j, u64 i);
    /// Of the element at these coordinates, leaving out one factor.
    ir::index offset(std::vector<ir::index> const& coordinates,
                     std::size_t except = ~std::size_t{0});

    ir::complex load(ir::index const& at, ir::condition const& when = true);
    void store(ir::index const& at, ir::complex const& value, ir::condition const& when = true);

    /// The element of a copy stage's task. The loaded value is completed by `prepare_copy`.
    ir::complex fetch_copy(stage const& s, task const& j);
    ir::complex prepare_copy(stage const& s, task const& j, ir::complex const& fetched);
    void store_copy(stage const& s, task const& j, ir::complex const& value);

  private:
    [[nodiscard]] bool counts_bins(stage const& s) const;
    [[nodiscard]] bool holds_paired_reals(stage const& s) const;
    [[nodiscard]] ir::condition is_kept(ir::index const& bin) const;
    ir::index offset_along(factor const& m, ir::index const& coordinate);
    ir::index real_offset(task const& j);
    ir::index bin_offset(task const& j, ir::condition const& mirrored);

    ir::builder& b_;
    tiled_pass const& k_;
};

} // namespace fftrig
