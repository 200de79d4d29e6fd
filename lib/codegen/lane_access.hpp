#pragma once

#include "codegen/ir.hpp"

#include <string>

namespace fftrig {

/// OpenCL C that moves one element of each lane between memory and a vector. A complex vector has
/// all real parts in its lower half.
class lane_access {
  public:
    /// `last_lane` is the text of the address's, or empty.
    lane_access(ir::function const& f, ir::address const& at, std::string pointer,
                std::string last_lane);

    /// Statements that assign to `target`, or store `value`.
    [[nodiscard]] std::string gather(std::string const& target) const;
    [[nodiscard]] std::string scatter(std::string const& value) const;

  private:
    [[nodiscard]] std::string opening() const;
    [[nodiscard]] std::string place(std::uint64_t lane) const;

    std::string real_;
    std::uint64_t lanes_;
    std::uint64_t parts_;
    std::uint64_t stride_;
    std::string pointer_;
    std::string last_lane_;
    bool contiguous_;
};

} // namespace fftrig
