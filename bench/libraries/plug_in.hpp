#pragma once

#include "bench/libraries/library.hpp"
#include "bench/libraries/shared_objects.hpp"
#include "harness/process/message.hpp"

#include <fftrig/adapter.h>

namespace fftrig::bench {

/// A library of the race that is loaded at run time.
struct plug_in {
    std::string name;
    std::string adapter; ///< The built-in one that serves it, or else the name of its file.
    std::string file;    ///< A shared object or a Python file.
    std::string device_back_end;
    std::string peer_file = {}; ///< The cuFFT or FFTW that the user named.
    bool is_built_in = false;

    // What `inspect` finds out.
    std::string version = {};
    std::string back_end = {};
    bool stores_plans = false;
    needed_files needs = {};
    std::string python = {}; ///< The interpreter that loads it.
    std::string fault = {};  ///< Why it cannot race.

    [[nodiscard]] bool is_python() const { return file.ends_with(".py"); }
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(plug_in, name, adapter, file, device_back_end, peer_file,
                                   is_built_in, version, back_end, stores_plans, needs, python,
                                   fault)

/// Opens the Python file that a request names as its `library`. Only a process that runs inside
/// Python has one.
using python_opener = decltype(&fftrig_open_adapter);

/// Loads it into this process. Throws if it is not a usable adapter.
fftrig_adapter const& open_adapter(plug_in const& p, python_opener open_python);

/// The library is loaded when it is first needed.
library as_library(plug_in const& p, python_opener open_python);

} // namespace fftrig::bench
