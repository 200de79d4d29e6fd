#pragma once

#include "planner/legs.hpp"

namespace fftrig {

/// The elements of one k.
u64 slab_size(tensor_extents const& shape, unsigned dim);
tensor packed_scratch(tensor_extents const& shape, unsigned dim, u64 offset, u64 k_stride);

/// The user's tensors, as the two ends of the way from time to frequency.
struct ends {
    tensor time;
    tensor frequency;
    bool may_alias;
    /// In place, the reals of one m lie in the complex elements of others.
    bool shared_slabs;
    /// The frequency side may hold results between passes.
    bool frequency_is_writable;
};

ends ends_of(configuration const& cfg);

/// Decides where the data lies between the passes, for a chunk of `m` values of m.
class chunk_plan {
  public:
    chunk_plan(configuration const& cfg, u64 m, ends const& e, target const& on);

    [[nodiscard]] u64 scratch_per_k() const { return rest_size_ + work_size_; }
    /// The points of one transform, with Bluestein's padding.
    [[nodiscard]] u64 padded_points() const;
    [[nodiscard]] std::vector<transfer> passes(table_set& chirps,
                                               std::vector<transfer>& setup) const;

  private:
    [[nodiscard]] bool reaches_frequency(std::size_t i) const;
    [[nodiscard]] tensor resting_place() const;
    [[nodiscard]] bool needs_work_area(std::size_t i) const;

    configuration cfg_;
    ends ends_;
    leg_builder legs_;
    std::vector<leg> route_;
    bool whole_slabs_ = false;
    bool ends_with_copy_ = false;
    u64 rest_size_ = 0;
    u64 work_size_ = 0;
};

} // namespace fftrig
