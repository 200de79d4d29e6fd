#pragma once

#include <fftrig/transform_spec.hpp>

#include <complex>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace fftrig::verify {

/// How a small table describes every element of a large tensor. Transform t of the batch holds
/// signal t mod `period`. Kernels take this by value.
struct table_format {
    std::uint64_t period = 1;
    /// With 0, the table lists each signal's points. Otherwise a signal is the sum of this many
    /// outer products, and the table lists their factors along each transformed axis.
    std::uint64_t terms = 0;
    /// Channel c has filter c mod this, and the table has all signals once for each filter.
    std::uint64_t filters = 1;
};

struct signal_table {
    table_format format;
    std::vector<std::byte> values; ///< Complex numbers in the precision of the transform.
};

struct output_sample {
    std::uint64_t offset; ///< Numbers from the start of the buffer.
    std::complex<long double> value;
};

/// A seeded input and its transform, in a size that does not grow with the batch.
struct reference {
    signal_table input;  ///< Exact.
    signal_table output; ///< Rounded, and so good for a coarse comparison only.
    signal_table filter; ///< Exact, or empty.
    double output_rms = 0;
    /// In the oracle's precision: every element of a small output; else its start, its end and
    /// random elements.
    std::vector<output_sample> samples;
};

struct reference_options {
    std::uint64_t seed = 1;
    /// Larger plain 2D and 3D transforms get outer products, whose result follows from 1D
    /// transforms.
    std::size_t most_dense_points = std::size_t{1} << 22;
    /// Complex to real: false puts imaginary parts in the bins that must be real.
    bool hermitian = true;
};

/// The batch must not be empty.
reference make_reference(any_transform const& transform, reference_options const& options);

} // namespace fftrig::verify
