#pragma once

#include "verify/check/trial.hpp"

#include <map>
#include <memory>
#include <string>

namespace fftrig::verify {

/// An open device with the kernels that check transforms on it, compiled when first needed.
class verifier {
  public:
    explicit verifier(std::unique_ptr<device> dev) : device_(std::move(dev)) {}

    [[nodiscard]] device& dev() const { return *device_; }

    trial make_trial(any_transform const& transform, trial_options const& options = {});

    /// Plans the transform with the library, runs it and judges it. Errors of the driver are
    /// thrown.
    outcome verify(any_transform const& transform, plan_options const& planning = {},
                   trial_options const& options = {});

  private:
    std::unique_ptr<device> device_;
    std::map<precision, check_kernels> kernels_;
};

} // namespace fftrig::verify
