#pragma once

#include <stdexcept>

namespace fftrig {

/// Thrown when a transform is invalid or impossible on the device. `what()` names the cause.
class bad_configuration : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

} // namespace fftrig
