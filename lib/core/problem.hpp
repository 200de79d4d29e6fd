#pragma once

#include "core/element_type.hpp"
#include "fftrig/transform_spec.hpp"

#include <string>
#include <vector>

namespace fftrig {

enum class side { in, out };

enum class axis_role {
    batch,
    transform,
    halved ///< A Fourier axis of real data. Its spectrum has only the bins up to length / 2.
};

struct axis {
    axis_role role;
    u64 length;
    /// In elements of each side.
    std::int64_t in_stride = 0;
    std::int64_t out_stride = 0;
    transform_kind kind = transform_kind::fourier;
    /// If not 0, a side stores only so many elements. The rest are zero, or are not wanted.
    u64 in_extent = 0;
    u64 out_extent = 0;
    /// Each place along this batch has a filter of its own.
    bool is_channel = false;

    [[nodiscard]] bool is_batch() const { return role == axis_role::batch; }
    [[nodiscard]] bool is_fourier() const { return !is_batch() && kind == transform_kind::fourier; }
    [[nodiscard]] std::int64_t stride(side s) const {
        return s == side::in ? in_stride : out_stride;
    }
    [[nodiscard]] u64 cut_extent(side s) const { return s == side::in ? in_extent : out_extent; }
    /// The length of the Fourier transform that it amounts to.
    [[nodiscard]] u64 period() const;
};

/// The user's data on one side.
struct endpoint {
    element_type element = {};
    std::string callback = {};
};

/// The axes of a problem beside M and K.
inline constexpr std::size_t max_middle_axes = 8;

/// What a plan computes. Each public way to describe a transform is converted to this.
struct problem {
    /// The first and the last are batches, M and K. A long batch is walked in chunks of those two,
    /// and K is an argument of the kernels. Packed arrays have the first axis fastest.
    std::vector<axis> axes = {};
    precision compute = precision::f32;
    int sign = -1; ///< Of the Fourier axes' exponent.
    endpoint in = {};
    endpoint out = {};
    fftrig::placement placement = placement::either;
    double factor = 1; ///< Of the output, with the normalisation.
    fftrig::filtering filtering = filtering::none;
    /// Cosine and sine transforms weigh their ends as SciPy's `ortho` does.
    bool weighs_ends = false;
    std::string callback_source = {};
    bool callbacks_take_user_data = false;

    [[nodiscard]] endpoint const& at(side s) const { return s == side::in ? in : out; }
    [[nodiscard]] bool is_real() const { return in.element.is_real || out.element.is_real; }
    /// Whether one side is real and the other complex.
    [[nodiscard]] bool changes_type() const { return in.element.is_real != out.element.is_real; }
    [[nodiscard]] bool has_callbacks() const { return !(in.callback + out.callback).empty(); }
    [[nodiscard]] bool has_filter() const { return filtering != filtering::none; }
    [[nodiscard]] bool has_cosines_or_sines() const;
    [[nodiscard]] bool has_fourier_axes() const;
    [[nodiscard]] bool is_cut(side s) const;
    /// Whether it is a Fourier transform between whole arrays of the precision that it computes in.
    [[nodiscard]] bool is_plain() const;
    [[nodiscard]] u64 batch_count() const { return axes.back().length; }
    [[nodiscard]] bool is_empty() const;
    /// The lengths of the transformed axes.
    [[nodiscard]] std::vector<u64> lengths() const;
    [[nodiscard]] u64 points() const { return product(lengths()); }
    /// The product of their periods, by which a round trip multiplies.
    [[nodiscard]] double period() const;
    /// The product of all lengths but M and K.
    [[nodiscard]] u64 middle_points() const;
};

/// The factor of a problem that a descriptor names: 1, but for convolutions and `ortho`.
double usual_factor(problem const& p);

/// Throws `bad_configuration` if no device could run it.
void validate(problem const& p);

/// Holds every member but K and the factor, which are arguments of the kernels.
std::string kernel_key(problem const& p);

inline problem with_batch_count(problem p, u64 count) {
    p.axes.back().length = count;
    return p;
}

/// The problem once for each placement in which its plan can run.
std::vector<problem> placements_of(problem const& p);

// The fronts.

/// Throws `bad_configuration` as `validate` does.
problem checked_problem(configuration const& cfg);
/// Needs no more of the configuration than a `dim` of at most 3.
problem to_problem(configuration const& cfg);
/// Whether a `configuration` can hold it.
bool fits_configuration(problem const& p);
/// Its callbacks point into the problem. Throws `bad_configuration` if it does not fit.
configuration to_configuration(problem const& p);

/// It leaves out callbacks and the factor.
std::string descriptor_of(problem const& p);
/// Checks the syntax alone. Throws a `std::runtime_error` that points at the fault.
problem parse_problem(std::string_view descriptor);

} // namespace fftrig
