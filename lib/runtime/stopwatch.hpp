#pragma once

#include "fftrig/plan_options.hpp"

#include <chrono>

namespace fftrig {

/// Adds its lifetime to one part of a profile, which may be null.
class stopwatch {
  public:
    stopwatch(plan_profile* profile, double plan_profile::*part)
        : total_(profile != nullptr ? &(profile->*part) : nullptr) {}
    stopwatch(stopwatch const&) = delete;
    stopwatch& operator=(stopwatch const&) = delete;

    ~stopwatch() {
        if (total_ != nullptr) {
            *total_ += std::chrono::duration<double>(clock::now() - start_).count();
        }
    }

  private:
    using clock = std::chrono::steady_clock;

    double* total_;
    clock::time_point start_ = clock::now();
};

} // namespace fftrig
