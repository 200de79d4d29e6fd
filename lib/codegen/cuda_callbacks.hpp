#pragma once

#include <string>

namespace fftrig {

/// CUDA C++ that gives a subset of OpenCL C its meaning, in the namespace `opencl_c`.
extern char const* const opencl_c_on_cuda;

/// Rewrites what no declaration can mend: vector literals and address space qualifiers.
std::string translate_to_cuda(std::string const& source);

} // namespace fftrig
