#pragma once

#include "codegen/builder.hpp"
#include "planner/window.hpp"

#include <functional>
#include <optional>

namespace fftrig {

/// Emits the arithmetic of one `window`. It fits its polynomials once, when it is made.
class resampler {
  public:
    resampler(ir::builder& b, window const& shape);

    /// New sample `number`, from the old ones that `load` gives.
    ir::complex sample(ir::index const& number,
                       std::function<ir::complex(ir::index const&)> const& load) const;

    /// A new sample lies `remainder` / `to` beyond the old one `before`.
    struct place {
        ir::index before;
        ir::index remainder;
    };
    [[nodiscard]] place locate(ir::index const& number) const;

  private:
    ir::builder& b_;
    window shape_;
    std::vector<even_and_odd> weights_;
};

/// Undoes what a window does to the bins.
class bin_corrector {
  public:
    bin_corrector(ir::builder& b, window const& shape)
        : b_(b), shape_(shape), factor_(shape.correction()) {}

    [[nodiscard]] ir::complex corrected(ir::complex value, ir::index const& bin) const;

    struct kept_bin {
        ir::complex value;
        ir::index bin;
        ir::condition exists;
    };
    /// For complex data, whose negative bins are the last of either period. Nothing if the bin is
    /// sure to be dropped.
    [[nodiscard]] std::optional<kept_bin> in_shorter_period(ir::complex const& value,
                                                            ir::index const& bin) const;

  private:
    [[nodiscard]] ir::real factor_at(ir::index const& bin) const;

    ir::builder& b_;
    window shape_;
    polynomial factor_;
};

} // namespace fftrig
