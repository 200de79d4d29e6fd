#pragma once

#include <stdexcept>

namespace fftrig::verify {

/// The user's flags or files are at fault. Programs print `what()` and exit with `exit_usage`.
class usage_error : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

inline constexpr int exit_fine = 0;
inline constexpr int exit_wrong_result = 1;
inline constexpr int exit_usage = 2;

} // namespace fftrig::verify
