#pragma once

#include "runtime/environment_files.hpp"

namespace fftrig {

/// The file as it was last read, unless it has changed. A damaged file gives one warning on stderr,
/// and null.
std::shared_ptr<tune::tuning_data const> current_tuning_file(std::string const& path);

/// The counter lasts as long as the process. Its counts go into the program's suite in the folder.
std::atomic<std::uint64_t>* recorded_calls(std::string const& folder, problem const& call);

} // namespace fftrig
