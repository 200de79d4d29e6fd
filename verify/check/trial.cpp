#include "verify/check/trial.hpp"

#include "verify/check/error_bound.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fftrig::verify {
namespace {

// NaN in every floating-point type. They differ, so that a gap copied across shows.
constexpr std::uint32_t input_poison = 0xfffbfffa;
constexpr std::uint32_t output_poison = 0xfffdffe5;

// The bound is on the mean. One element may be this many bounds off, as a share of the typical
// element: far more than rounding gives, and far less than a wrong index or a race does.
constexpr double element_bounds_allowed = 1000;
// A peer may round to the output's narrow type all along the way.
constexpr double element_roundoffs_allowed = 64;

// Overlapping transforms need a reference each, which the host must hold.
constexpr std::size_t most_overlapping_elements = std::size_t{1} << 26;

device_table upload(device& dev, signal_table const& table) {
    buffer const values = dev.allocate(table.values.size());
    dev.upload(values, table.values.data(), table.values.size());
    return {table.format, values};
}

double gibibytes(std::size_t bytes) {
    return static_cast<double>(bytes) * 0x1p-30;
}

} // namespace

trial::trial(device& dev, check_kernels& kernels, any_transform const& transform,
             trial_options const& options)
    : device_(dev), kernels_(kernels), problem_(transform.get()), in_(problem_, side::in),
      out_(problem_, side::out),
      input_(dev.allocate(buffer_bytes(problem_, side::in) + options.guard_bytes)),
      output_(in_place() ? input_
                         : dev.allocate(buffer_bytes(problem_, side::out) + options.guard_bytes)) {
    reference expected = make_reference(transform, options.reference);
    if (problem_.has_filter()) {
        filter_ = dev.allocate(filter_bytes(problem_));
        filter_table_ = upload(dev, expected.filter);
        kernels_.write(filter_, filter_tensor(), filter_table_); // Peers may read it as they plan.
    }
    input_table_ = upload(dev, expected.input);
    output_table_ = upload(dev, expected.output);
    output_rms_ = expected.output_rms;
    samples_ = std::move(expected.samples);

    std::vector<std::uint64_t> offsets(samples_.size());
    std::transform(samples_.begin(), samples_.end(), offsets.begin(),
                   [](output_sample const& s) { return s.offset; });
    sample_offsets_ = dev.allocate(offsets.size() * sizeof(std::uint64_t));
    dev.upload(sample_offsets_, offsets.data(), sample_offsets_.bytes);
}

tensor trial::filter_tensor() const {
    return {problem_, {filter_storage(problem_)}};
}

void trial::reset() {
    device_.fill(output_, output_poison);
    if (!in_place()) {
        device_.fill(input_, input_poison);
    }
    kernels_.write(input_, in_, input_table_);
}

outcome trial::judge(std::function<void()> const& execute, standard const& rules) {
    reset();
    execute();
    double const error = sampled_error();
    std::string const fault = find_fault(error, rules);
    return {fault.empty() ? status::ok : status::wrong, fault, error};
}

double trial::sampled_error() {
    auto const values = kernels_.gather(output_, out_, sample_offsets_, samples_.size());
    long double difference = 0;
    long double energy = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        difference += std::norm(std::complex<long double>(values[i]) - samples_[i].value);
        energy += std::norm(samples_[i].value);
    }
    return difference == 0 ? 0 : static_cast<double>(std::sqrt(difference / energy));
}

std::string trial::find_fault(double error, standard const& rules) {
    input_was_overwritten_ =
        in_place() || kernels_.find_difference(input_, in_, input_table_, {}).has_value();

    double const bound = error_bound(problem_);
    if (error > rules.bounds_allowed * bound) {
        return fmt::format("the error is {:.2e}, {:.3g} times the bound", error, error / bound);
    }
    // A NaN among the samples passes the test above, and fails this one with its place.
    double const roundoff = storage_roundoff(problem_);
    double const share =
        element_bounds_allowed * arithmetic_bound(problem_) + element_roundoffs_allowed * roundoff;
    // The sum of unsigned integers towers over the other bins.
    tolerance const allowed{share * output_rms_, roundoff + (is_integer(in_.part()) ? share : 0)};
    if (auto const element = kernels_.find_difference(output_, out_, output_table_, allowed)) {
        return "the output is wrong, NaN or unwritten at " + out_.name_of(*element);
    }

    if (problem_.has_filter() &&
        kernels_.find_difference(filter_, filter_tensor(), filter_table_, {})) {
        kernels_.write(filter_, filter_tensor(), filter_table_);
        return "the filter was changed";
    }

    std::vector written{side::out};
    if (in_place()) {
        written.push_back(side::in);
    }
    if (auto const byte = find_stray_write(output_, output_poison, written)) {
        return fmt::format("byte {} of the output buffer, in a gap, was written", *byte);
    }
    if (rules.preserves_input && !in_place()) {
        if (input_was_overwritten_) {
            return "the input was changed";
        }
        if (auto const byte = find_stray_write(input_, input_poison, {side::in})) {
            return fmt::format("byte {} of the input buffer, in a gap, was written", *byte);
        }
    }
    return {};
}

/// With the described elements poisoned again, the buffer must hold nothing but poison.
std::optional<std::uint64_t> trial::find_stray_write(buffer const& data, std::uint32_t poison,
                                                     std::vector<side> const& sides) {
    std::uint64_t first_gap = 0;
    for (side const s : sides) {
        array_place const place = place_of(problem_, s);
        tensor const t(problem_, place);
        if (!t.may_overlap() && place.data_bytes() == place.end() &&
            place.end() % sizeof(poison) == 0) {
            first_gap = std::max<std::uint64_t>(first_gap, place.end());
        } else {
            kernels_.erase(data, t, poison);
        }
    }
    return kernels_.find_other_word(data, first_gap, poison);
}

std::size_t data_bytes(any_transform const& transform) {
    problem const& p = transform.get();
    return buffer_bytes(p, side::in) + filter_bytes(p) +
           (p.placement == placement::in_place ? 0 : buffer_bytes(p, side::out));
}

std::string obstacle(any_transform const& transform, device_description const& dev) {
    problem const& p = transform.get();
    tensor const input(p, side::in);
    std::size_t const largest =
        std::max({buffer_bytes(p, side::in), buffer_bytes(p, side::out), filter_bytes(p)});
    if (p.is_empty()) {
        return "the batch is empty";
    }
    if (p.compute == precision::f64 && !dev.has_double) {
        return "the device has no double precision";
    }
    if (largest > dev.largest_buffer_bytes) {
        return fmt::format("it needs a buffer of {:.1f} GiB, and the device allows {:.1f} GiB",
                           gibibytes(largest), gibibytes(dev.largest_buffer_bytes));
    }
    if (data_bytes(transform) > dev.memory_bytes) {
        return fmt::format("its data take {:.1f} GiB, and the device has {:.1f} GiB",
                           gibibytes(data_bytes(transform)), gibibytes(dev.memory_bytes));
    }
    if (input.may_overlap() && input.size() > most_overlapping_elements) {
        return fmt::format("an input whose strides do not nest is checked up to {} elements",
                           most_overlapping_elements);
    }
    return {};
}

} // namespace fftrig::verify
