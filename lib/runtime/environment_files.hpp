#pragma once

#include "core/problem.hpp"
#include "fftrig/tune/tuning_entry.hpp"

#include <atomic>
#include <memory>

// FFTRIG_TUNING and FFTRIG_RECORD name text files, which the core does not read or write. It asks
// the library `fftrig::files` if that is linked, and otherwise warns that the variable is ignored.
namespace fftrig {

/// Null without the variable.
std::shared_ptr<tune::tuning_data const> tuning_from_environment();
/// Where to count the executions of a transform with one placement. Null without the variable.
std::atomic<std::uint64_t>* call_counter_from_environment(problem const& call);

struct file_services {
    std::shared_ptr<tune::tuning_data const> (*read_tuning)(std::string const& path);
    std::atomic<std::uint64_t>* (*call_counter)(std::string const& folder, problem const& call);
};

/// Null if they are not linked.
file_services const* linked_file_services();

} // namespace fftrig

/// Its name is plain, so that a linker's command line can ask for it.
extern "C" fftrig::file_services const fftrig_file_services;
