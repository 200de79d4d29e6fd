#pragma once

#include "fftrig/configuration.hpp"

#include <string>

namespace fftrig {

/// Counts a plan's executions into the suite that FFTRIG_RECORD asks for, if it does.
class call_recorder {
  public:
    explicit call_recorder(configuration const& cfg);

    void count(bool in_place) const;

  private:
    std::string suite_; ///< Empty if nothing is recorded.
    std::string in_place_;
    std::string out_of_place_;
};

} // namespace fftrig
