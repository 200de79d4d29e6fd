#pragma once

#include "planner/route.hpp"
#include "planner/schedule.hpp"

#include <vector>

namespace fftrig {

/// The tensor M x N1..Nd x K as it lies in one buffer.
struct tensor {
    operand at;
    tensor_extents stride;
    view access = {};
};

/// A pass before it is tuned.
struct transfer {
    pass problem;
    operand from;
    operand to;
};

/// Turns legs into passes. Each function takes the tensor on the leg's time side first, and returns
/// the passes in running order, which for complex to real is from frequency to time.
class leg_builder {
  public:
    explicit leg_builder(configuration const& cfg) : cfg_(cfg) {}

    /// With `whole_slabs`, a work group takes all m at once.
    [[nodiscard]] std::vector<transfer> on_chip(leg const& l, tensor const& time,
                                                tensor const& frequency, bool whole_slabs) const;
    /// `work` differs from `time`, and may be `frequency`.
    [[nodiscard]] std::vector<transfer> split(leg const& l, tensor const& time, tensor const& work,
                                              tensor const& frequency) const;
    /// Adds its tables to `chirps`, and the passes that finish them to `setup`.
    [[nodiscard]] std::vector<transfer> bluestein(leg const& l, tensor const& time,
                                                  tensor const& work, tensor const& frequency,
                                                  table_set& chirps,
                                                  std::vector<transfer>& setup) const;
    /// Moves data unchanged, in the direction given.
    [[nodiscard]] transfer copy(tensor const& from, tensor const& to) const;

    /// The shape of the complex side.
    [[nodiscard]] tensor_extents spectrum_shape() const;
    /// The shape of the leg's `work` tensor.
    [[nodiscard]] tensor_extents work_shape(leg const& l) const;

  private:
    [[nodiscard]] bool is_real(leg const& l) const;
    [[nodiscard]] transfer around(unsigned first_axis, unsigned last_axis, tensor const& from,
                                  tensor const& to) const;
    [[nodiscard]] std::vector<transfer> in_running_order(std::vector<transfer> passes) const;

    configuration cfg_;
};

} // namespace fftrig
