#pragma once

#include "bench/libraries/roster.hpp"

namespace fftrig::bench {

/// What the program has before it loads any plug-in.
struct own_libraries {
    std::vector<library> linked;
    python_opener open_python = nullptr;

    /// With the plug-ins of the race, for a worker.
    [[nodiscard]] std::vector<library> with_plug_ins() const;
};

/// The libraries of `--library` or, given none, all that run on the device itself. The plug-ins
/// among them are inspected, and published for the workers. Throws `usage_error`.
std::vector<library> choose_libraries(own_libraries const& own,
                                      std::vector<std::string> const& words,
                                      verify::device_description const& dev,
                                      verify::seconds timeout);

} // namespace fftrig::bench
