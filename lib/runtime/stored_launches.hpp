#pragma once

#include "runtime/launch_list.hpp"
#include "runtime/modules.hpp"

namespace fftrig {

/// From the cache, which may be null, from the default disk cache, or else from the planner.
/// Without `may_be_stored` the result has its blueprint.
shared_launch_list obtain_launches(blueprint_source const& source, jit_cache* cache,
                                   bool may_be_stored,
                                   std::function<void()> const& before_planning);

/// A kernel of a stored list must be compiled, which takes the blueprint.
struct code_is_needed : std::exception {};

/// By their index. They refer to the arguments, and may throw `code_is_needed`.
std::vector<module_recipe> recipes_for(launch_list const& launches, problem const& p,
                                       device const& dev);

} // namespace fftrig
