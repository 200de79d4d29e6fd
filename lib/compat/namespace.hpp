#pragma once

#include <cstdint>

// Only a macro makes a program's `namespace bbfft { struct configuration; }` declare fftrig's type.
// The CMake target defines it too, for declarations that come before any header.
#ifdef FFTRIG_BBFFT_OWN_NAMESPACE
#undef bbfft
namespace fftrig {}
namespace bbfft {
using namespace ::fftrig;
}
#elif !defined(bbfft)
#define bbfft fftrig
#endif

namespace bbfft {
using device_handle_t = std::uintptr_t;
}
