#pragma once

#include "harness/device/device.hpp"
#include "verify/check/reference.hpp"
#include "verify/check/tensor.hpp"

#include <complex>
#include <cstdint>
#include <optional>
#include <vector>

namespace fftrig::verify {

/// A `signal_table` on the device.
struct device_table {
    table_format format;
    buffer values;
};

struct tolerance {
    double absolute = 0;
    double relative = 0; ///< To the element itself, in addition.
};

/// Fills and inspects buffers of one precision where they lie, so that the cost of a check is that
/// of a few device copies.
class check_kernels {
  public:
    check_kernels(device& dev, precision fp);

    void write(buffer const& data, tensor const& t, device_table const& table);
    /// Sets the described elements as filling the buffer with the word would.
    void erase(buffer const& data, tensor const& t, std::uint32_t word);

    /// The number of some element that is NaN, or further from the table than allowed.
    std::optional<std::uint64_t> find_difference(buffer const& data, tensor const& t,
                                                 device_table const& table, tolerance allowed);
    /// The byte offset, `first_byte` or more, of some word that differs from `word`.
    std::optional<std::uint64_t> find_other_word(buffer const& data, std::uint64_t first_byte,
                                                 std::uint32_t word);
    /// The elements at `count` offsets, which are 64 bits each.
    std::vector<std::complex<double>> gather(buffer const& data, tensor const& t,
                                             buffer const& offsets, std::uint64_t count);

  private:
    template <typename... Arguments>
    void launch(char const* kernel, std::uint64_t first, std::uint64_t end,
                Arguments const&... arguments);
    std::optional<std::uint64_t> take_finding();

    device& device_;
    precision fp_;
    program program_;
    buffer finding_; ///< 0, or 1 + the position of a fault.
};

/// The kernels' source, for `device::compile`.
std::string check_kernel_source(precision fp);

} // namespace fftrig::verify
