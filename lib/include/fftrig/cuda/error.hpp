#pragma once

#include <stdexcept>
#include <string>

namespace fftrig::cuda {

/// A failure of the CUDA driver or of a compiler. After a failed build, `what()` holds the log.
class error : public std::runtime_error {
  public:
    error(std::string const& what, int status) : std::runtime_error(what), status_(status) {}

    /// A `CUresult`.
    [[nodiscard]] int status_code() const noexcept { return status_; }

  private:
    int status_;
};

} // namespace fftrig::cuda
