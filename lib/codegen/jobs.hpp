#pragma once

#include "codegen/global_view.hpp"

#include <functional>
#include <vector>

namespace fftrig {

/// One butterfly, or one element of a copy.
struct job {
    /// Whether the job's elements are inside the tensor.
    ir::condition valid;
    /// Whether to do its work in local memory. Beyond the end of the batch a GPU works on zeros,
    /// which is cheaper than a branch for each job.
    ir::condition active;
    /// For each mode. That of the stage's own mode belongs to the butterfly's first element.
    std::vector<ir::index> coordinates;
    /// Along each radix of the stage's own mode.
    std::vector<ir::index> levels;
    /// Along the halved dimension, in a stage that counts bins.
    ir::index bin;
};

/// Where a work group's tile lies in the tensor.
class tile_place {
  public:
    tile_place(ir::builder& b, kernel const& k, ir::index group);

    [[nodiscard]] point const& origin() const { return origin_; }
    /// How much of its block along a dimension is inside the tensor.
    [[nodiscard]] ir::index const& filled(std::size_t dimension) const {
        return filled_[dimension];
    }

  private:
    point origin_;
    std::vector<ir::index> filled_;
};

/// Shares a stage's jobs among the threads. `work` gets the jobs that are in flight together.
void for_my_jobs(ir::builder& b, kernel const& k, stage const& s, tile_place const& tile,
                 std::function<void(std::vector<job> const&)> const& work);

} // namespace fftrig
