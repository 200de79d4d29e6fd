#pragma once

#include "harness/flags/sweep_options.hpp"

#include <string>
#include <vector>

namespace fftrig::bench {

struct plan_study_options {
    verify::sweep_options sweep;
    std::vector<std::string> libraries;
    std::string results;
    unsigned repetitions = 1; ///< New processes for each first plan.
    unsigned ranks = 0;       ///< 0 leaves that experiment out.
    unsigned programs = 0;    ///< Likewise.
};

} // namespace fftrig::bench
