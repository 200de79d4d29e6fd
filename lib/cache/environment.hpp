#pragma once

#include "fftrig/disk_cache.hpp"

#include <optional>
#include <string>
#include <vector>

// The variables are read when they are needed, so a program may set them itself. An empty one
// counts as unset, and a bad value throws `bad_configuration`.
namespace fftrig {

enum class jit_policy { allow, warn, forbid };

/// FFTRIG_JIT.
jit_policy jit_policy_from_environment();

/// The folders of FFTRIG_CACHE_READ_ONLY, and then FFTRIG_CACHE_DIR.
std::vector<disk_cache> disk_caches_from_environment();

/// Those in the user's cache folder, for kernels and for launch lists. There are none if
/// FFTRIG_CACHE is off, or FFTRIG_CACHE_DIR names another.
std::optional<disk_cache> default_kernel_cache();
std::optional<disk_cache> default_launch_cache();

/// FFTRIG_REPLAY.
bool may_replay_calls();

/// FFTRIG_RECORD, or "".
std::string recording_folder_from_environment();

/// FFTRIG_TUNING, or "".
std::string tuning_file_from_environment();

} // namespace fftrig
