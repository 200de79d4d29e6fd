#pragma once

#include "codegen/ir.hpp"

#include <string>
#include <string_view>

namespace fftrig {

/// All that differs between kernel languages.
class dialect {
  public:
    /// Source text that builds by itself.
    [[nodiscard]] virtual std::string print(std::vector<ir::function> const& functions) const;

    /// What the function needs ahead of all else. A module holds equal texts once.
    [[nodiscard]] virtual std::string prelude(ir::function const& f) const = 0;
    /// Defines fftrig_from_f16, which takes the lower 16 of 32 bits, fftrig_to_f16, and both for
    /// bf16.
    [[nodiscard]] virtual std::string conversions() const = 0;
    /// The user's OpenCL C, made fit for this language.
    [[nodiscard]] virtual std::string callbacks(std::string const& source) const = 0;
    /// From the kernel's attributes to the declaration of `tile`, `thread` and `group`.
    [[nodiscard]] virtual std::string opening(ir::function const& f,
                                              std::string const& parameters) const = 0;

    /// An unsigned integer type of 32 or 64 bits.
    [[nodiscard]] virtual std::string_view integer(bool wide) const = 0;
    /// The qualifier of pointers into a memory, with a space after it.
    [[nodiscard]] virtual std::string_view qualifier(ir::memory space) const = 0;
    [[nodiscard]] virtual std::string pair(std::string const& real_type, std::string const& re,
                                           std::string const& im) const = 0;
    [[nodiscard]] virtual std::string_view barrier() const = 0;
    [[nodiscard]] virtual std::string_view builtin(ir::builtin which) const = 0;
    /// An expression for the counter's old value.
    [[nodiscard]] virtual std::string take_ticket(std::string const& pointer,
                                                  std::string const& last) const = 0;
    /// A signal, await or count, on the counter that the pointer points to.
    [[nodiscard]] virtual std::string use_counter(ir::statement const& s,
                                                  std::string const& pointer) const = 0;

    /// Accesses to the element at `pointer`, which lies in `buffer`.
    [[nodiscard]] virtual std::string load(ir::port const& port, std::string const& buffer,
                                           std::string const& pointer) const = 0;
    [[nodiscard]] virtual std::string store(ir::port const& port, std::string const& buffer,
                                            std::string const& pointer,
                                            std::string const& value) const = 0;
    [[nodiscard]] virtual std::string call(std::string const& callback,
                                           std::string const& arguments, bool returns) const = 0;

  protected:
    /// Trivial, so that a plan made during static destruction still finds its dialect.
    ~dialect() = default;
};

/// OpenCL C with callbacks has this line. It holds only if warnings are not turned off altogether.
inline constexpr std::string_view strict_pointers =
    "#pragma clang diagnostic error \"-Wincompatible-pointer-types\"";

dialect const& opencl_dialect();
dialect const& cuda_dialect();
/// Prints PTX where it can, which spares the compiler two thirds of its time, and else CUDA C++.
dialect const& dialect_for_cuda(std::uint64_t architecture);

inline std::string real_type_name(precision fp) {
    return fp == precision::f32 ? "float" : "double";
}

} // namespace fftrig
