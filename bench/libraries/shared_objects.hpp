#pragma once

// The dynamic loader knows a library by its name, and gives a process one of each. Two builds of a
// library under one name would so both run as whichever came first.

#include <map>
#include <string>

namespace fftrig::bench {

/// For the name of each shared library, its file.
using needed_files = std::map<std::string, std::string>;

/// What the file would bring into an empty process. It loads all of that, so it is for a worker.
needed_files needs_of(std::string const& file);

/// Whether this process has another file under one of the names.
bool clashes_with_process(needed_files const& needs);

/// These return a handle for `dlsym`, and throw if the file cannot be loaded.
void* load_shared(std::string const& file);
/// With its own copy of every library. A device's driver cannot be had twice, so it is for
/// libraries that run on the host.
void* load_apart(std::string const& file);

} // namespace fftrig::bench
