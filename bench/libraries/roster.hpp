#pragma once

// The plug-ins of a race reach its worker processes through the environment.

#include "bench/libraries/plug_in.hpp"
#include "harness/process/worker.hpp"

#include <filesystem>
#include <span>

namespace fftrig::bench {

using roster = std::vector<plug_in>;

/// Where the built-in adapters are.
std::filesystem::path adapter_folder();

/// For every process that this one starts afterwards.
void publish(roster const& plug_ins);
/// For one worker alone.
verify::worker_options with_roster(verify::worker_options options, roster const& plug_ins);
roster published_roster();

/// If a Python adapter is to race, starts this program anew inside that Python, and does not
/// return. The adapter then shares the buffers, the stream and the clock of all the others.
void move_into_python_if_needed(std::span<char*> arguments);

} // namespace fftrig::bench
