#pragma once

#include "core/arithmetic.hpp"
#include "fftrig/configuration.hpp"

#include <string>
#include <vector>

namespace fftrig {

enum class side { in, out };

constexpr u64 real_bytes(precision fp) {
    return fp == precision::f32 ? sizeof(float) : sizeof(double);
}

constexpr u64 complex_bytes(precision fp) {
    return 2 * real_bytes(fp);
}

/// How a buffer stores one element.
struct element_type {
    precision part = precision::f32;
    bool is_real = false;

    [[nodiscard]] u64 bytes() const { return is_real ? real_bytes(part) : complex_bytes(part); }
};

enum class axis_kind {
    batch,
    complex,
    halved ///< Real on one side. The other has only the bins up to length / 2.
};

struct axis {
    axis_kind kind;
    u64 length;
    /// In elements of each side.
    std::int64_t in_stride;
    std::int64_t out_stride;
};

/// The user's data on one side.
struct endpoint {
    element_type element;
    std::string callback = {};
};

/// What a plan computes. Each public way to describe a transform is converted to this.
struct problem {
    /// The first and the last are batches, M and K. A long batch is walked in chunks of those two,
    /// and K is an argument of the kernels. A halved axis is the first that is transformed.
    std::vector<axis> axes;
    precision compute;
    int sign; ///< Of the exponent.
    endpoint in;
    endpoint out;
    fftrig::placement placement = placement::either;
    double factor = 1; ///< Of the output, with the normalisation.
    std::string callback_source = {};
    bool callbacks_take_user_data = false;

    [[nodiscard]] endpoint const& at(side s) const { return s == side::in ? in : out; }
    [[nodiscard]] bool is_real() const { return in.element.is_real || out.element.is_real; }
    [[nodiscard]] bool has_callbacks() const { return !(in.callback + out.callback).empty(); }
    [[nodiscard]] u64 batch_count() const { return axes.back().length; }
    [[nodiscard]] bool is_empty() const;
    /// The lengths of the transformed axes.
    [[nodiscard]] std::vector<u64> lengths() const;
    [[nodiscard]] u64 points() const { return product(lengths()); }
};

/// One axis as it lies in a buffer.
struct stored_axis {
    u64 extent;
    std::int64_t stride;
};

/// One side as it lies in its buffer.
struct storage {
    std::vector<stored_axis> axes;
    element_type element;

    /// From the first element to the end of the last.
    [[nodiscard]] u64 span_bytes() const;
};

storage storage_of(problem const& p, side s);

/// Whether the strides are equal, or form the padded real layout.
bool strides_allow_in_place(problem const& p);
/// Whether one buffer may be both input and output.
bool may_run_in_place(problem const& p);

/// Throws `bad_configuration` if no device could run it.
void validate(problem const& p);

/// Holds every member but K and the factor, which are arguments of the kernels.
std::string kernel_key(problem const& p);

// The fronts.

/// Throws `bad_configuration` as `validate` does.
problem checked_problem(configuration const& cfg);
/// Needs no more of the configuration than a `dim` of 1 to 3.
problem to_problem(configuration const& cfg);
/// Its callbacks point into the problem.
configuration to_configuration(problem const& p);

inline std::string descriptor_of(problem const& p) {
    return to_configuration(p).to_string();
}

/// The transform once for each placement in which its plan can run.
std::vector<configuration> placements_of(configuration const& cfg);

} // namespace fftrig
