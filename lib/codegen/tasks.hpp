#pragma once

#include "codegen/global_view.hpp"

#include <functional>
#include <vector>

namespace fftrig {

/// One butterfly, or one element of a copy.
struct task {
    /// Whether the task's elements are inside the tensor.
    ir::condition valid;
    /// Whether to do its work in local memory. Beyond the end of the batch a GPU works on zeros,
    /// which is cheaper than a branch for each task.
    ir::condition active;
    /// For each factor. That of the stage's own factor belongs to the butterfly's first element.
    std::vector<ir::index> coordinates;
    /// Along each radix of the stage's own factor.
    std::vector<ir::index> levels;
    /// Along the halved dimension, in a stage that counts bins.
    ir::index bin;
    ir::condition is_turned = false; ///< See `skew`.
};

/// Where a work group's tile lies in the tensor.
class tile_place {
  public:
    tile_place(ir::builder& b, tiled_pass const& k, ir::index group, data_port const& to);

    /// How much of its block along a dimension is inside the tensor.
    [[nodiscard]] ir::index const& filled(std::size_t dimension) const {
        return filled_[dimension];
    }

    /// The one of `count` numbers that takes the place of this one under the pass's `skew`.
    [[nodiscard]] ir::index skewed(ir::index const& number, u64 count) const;
    /// Whether that is one from the end.
    [[nodiscard]] ir::condition wraps(ir::index const& number) const { return number < skew_; }

    /// Of a task's first element, without its bin.
    [[nodiscard]] point point_of(task const& j, side s) const;

  private:
    tiled_pass const& k_;
    point origin_;
    std::vector<ir::index> filled_;
    ir::index skew_;
};

/// Shares a stage's tasks among the threads. `work` gets the tasks that are in flight together.
void for_my_tasks(ir::builder& b, tiled_pass const& k, stage const& s, tile_place const& tile,
                  std::function<void(std::vector<task> const&)> const& work);

} // namespace fftrig
