#pragma once

#include "fftrig/bad_configuration.hpp"
#include "fftrig/plan_options.hpp"
#include "fftrig/transform_spec.hpp"

#include <cstddef>
#include <memory>
#include <string>

namespace fftrig {

class executable;

/// What may change from one execution of an `fft_plan` to the next.
template <typename Buffer>
struct basic_execute_options {
    /// `workspace_size()` bytes, aligned to 16, that nothing else uses until the execution has
    /// ended. Without one, the plan lends its own.
    Buffer workspace = {};
    /// Multiplies the output, beside the transform's normalisation.
    double scale = 1;
    /// For callbacks that take user data.
    Buffer user_data = {};
    /// For a convolution: the filter's spectrum, which the plan only reads.
    Buffer filter = {};
    /// For a side whose parts are split. The argument `in` or `out` then has the real parts.
    Buffer input_imaginary = {};
    Buffer output_imaginary = {};
};

namespace detail {

/// The part of an `fft_plan` that all back ends share. A plan never changes, so any number of
/// threads may execute it at once, on any queues of its device. Copies share one plan.
class basic_fft_plan {
  public:
    explicit operator bool() const noexcept { return static_cast<bool>(ready_); }

    /// Bytes of scratch that one execution uses.
    [[nodiscard]] std::size_t workspace_size() const;
    /// The passes, as text for people.
    [[nodiscard]] std::string describe() const;

  protected:
    basic_fft_plan() = default;
    explicit basic_fft_plan(std::shared_ptr<executable const> ready) : ready_(std::move(ready)) {}

    [[nodiscard]] executable const& ready() const;

  private:
    std::shared_ptr<executable const> ready_;
};

} // namespace detail

} // namespace fftrig
