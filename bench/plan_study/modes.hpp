#pragma once

#include "bench/libraries/library.hpp"

namespace fftrig::bench {

/// Each is the first plan of a process, except that `memory` is the `jit` plan made again. A peer's
/// `disk` is what it can store, such as FFTW's wisdom. `by_default` is a second process with
/// nothing set.
enum class plan_mode { by_default, jit, memory, disk, aot };

char const* to_string(plan_mode mode);

std::vector<plan_mode> modes_of(library const& l);

/// Whether the mode reads files that an earlier process left.
inline bool is_stored(plan_mode mode) {
    return mode == plan_mode::disk || mode == plan_mode::aot;
}

/// Leaves those files in the folder.
void store_plan(library const& l, plan_mode mode, problem const& p, std::string const& folder);

/// The library as it plans in this mode. Reading the folder's files is part of its planning.
library in_mode(library l, plan_mode mode, std::string const& folder);

} // namespace fftrig::bench
