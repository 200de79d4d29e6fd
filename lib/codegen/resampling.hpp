#pragma once

#include "codegen/builder.hpp"
#include "planner/window.hpp"

#include <functional>
#include <optional>

namespace fftrig {

/// Emits the arithmetic of one `window`. It fits its polynomials once, when it is made.
class resampler {
  public:
    resampler(ir::builder& b, window const& shape, int sign);

    /// New sample `number`, from the old ones that `load` gives.
    ir::complex sample(ir::index const& number, bool may_wrap,
                       std::function<ir::complex(ir::index const&)> const& load) const;
    /// Whether none of those is near either end of what memory holds.
    [[nodiscard]] ir::condition is_far_from_ends(ir::index const& number) const;

    /// A new sample lies `remainder` / `grid` beyond the old one `before`.
    struct place {
        ir::index before;
        ir::index remainder;
    };
    [[nodiscard]] place locate(ir::index const& number) const;

  private:
    ir::builder& b_;
    window shape_;
    int sign_;
    std::optional<even_and_odd> turn_;
    std::vector<even_and_odd> weights_;
};

/// Undoes what a window does to the bins.
class bin_corrector {
  public:
    bin_corrector(ir::builder& b, window const& shape, int sign)
        : b_(b), shape_(shape), sign_(sign), factor_(shape.correction()) {}

    [[nodiscard]] ir::complex corrected(ir::complex value, ir::index const& bin) const;

    struct kept_bin {
        ir::complex value;
        ir::index bin;
        ir::condition exists;
    };
    /// Where the negative bins are wanted too, which are the last of either period. Nothing if the
    /// bin is sure to be dropped.
    [[nodiscard]] std::optional<kept_bin> in_shorter_period(ir::complex const& value,
                                                            ir::index const& bin) const;

  private:
    ir::builder& b_;
    window shape_;
    int sign_;
    even_and_odd factor_;
};

} // namespace fftrig
