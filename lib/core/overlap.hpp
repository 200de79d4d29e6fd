#pragma once

#include "core/storage.hpp"

// The searches are exact, but give up on strides so entangled that they would take long.
namespace fftrig {

enum class overlap { none, found, undecided };

/// Whether two elements share an address.
overlap find_overlap(storage const& data);

/// Whether an element of `a` shares a byte with one of `b`, whose lowest element lies `distance`
/// bytes after a's. Interleaved arrays do not.
overlap find_overlap(storage const& a, storage const& b, std::int64_t distance);

} // namespace fftrig
