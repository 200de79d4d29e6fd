#pragma once

// Plug-ins are first loaded in workers, where one that crashes or hangs does no harm.

#include "bench/libraries/roster.hpp"

namespace fftrig::bench {

/// Fills in what each plug-in says of itself, or its fault.
void inspect(roster& plug_ins, verify::seconds timeout);

/// Serves for ever if the role is the inspector's.
void serve_if_inspecting(std::string const& role, python_opener open_python);

} // namespace fftrig::bench
