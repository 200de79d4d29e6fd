#pragma once

#include "planner/preferences.hpp"

#include <map>
#include <string>

// The preferences that the tuner tries.
namespace fftrig {

struct tunable {
    std::string name;
    preference member;
    std::vector<u64> values; ///< The default comes first.
};

using tuned_choices = std::map<std::string, u64>;

std::vector<tunable> tunables(preferences const& defaults);

/// The search keeps those that differ from the defaults. Throws `bad_configuration` for a name or a
/// value that is not among the tunables.
target with_choices(target on, tuned_choices const& choices);

std::string choices_text(tuned_choices const& choices);

} // namespace fftrig
