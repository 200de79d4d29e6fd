#pragma once

#include "codegen/builder.hpp"
#include "planner/window.hpp"

#include <functional>

namespace fftrig {

/// Emits the arithmetic of one `window`. It fits its polynomials once, when it is made.
class resampler {
  public:
    resampler(ir::builder& b, window const& shape);

    /// New sample `number`, from the old ones that `load` gives.
    ir::real sample(ir::index const& number,
                    std::function<ir::real(ir::index const&)> const& load) const;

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

  private:
    ir::builder& b_;
    window shape_;
    polynomial factor_;
};

} // namespace fftrig
