#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace fftrig::tune {

/// A value for each parameter: one configuration of a tuned computation.
struct setting {
    std::map<std::string, std::uint64_t> values = {};

    /// Throws `std::out_of_range` with the name.
    std::uint64_t operator[](std::string const& name) const;
    /// A `#define NAME value` line for each parameter, to put before a kernel's source.
    [[nodiscard]] std::string defines() const;
    /// Such as `GROUP=64 UNROLL=4`.
    [[nodiscard]] std::string to_string() const;
};

bool operator==(setting const& a, setting const& b);
bool operator!=(setting const& a, setting const& b);

struct parameter {
    std::string name;
    std::vector<std::uint64_t> values;
};

/// All combinations of the parameters' values, numbered from 0, and the constraints on them.
class space {
  public:
    using constraint = std::function<bool(setting const&)>;

    /// List the most promising value first: exhaustive and local searches begin there. Throws
    /// `std::invalid_argument` for no values, a repeated name or value, or over 2^62 combinations.
    space& add(std::string name, std::vector<std::uint64_t> values);
    space& require(constraint holds);

    [[nodiscard]] std::vector<parameter> const& parameters() const { return parameters_; }
    /// These three disregard the constraints. The first parameter varies fastest.
    [[nodiscard]] std::uint64_t size() const;
    [[nodiscard]] setting at(std::uint64_t index) const;
    [[nodiscard]] std::optional<std::uint64_t> index_of(setting const& s) const;

    /// Whether it is one of the combinations, and meets every constraint.
    [[nodiscard]] bool allows(setting const& s) const;

  private:
    std::vector<parameter> parameters_;
    std::vector<constraint> constraints_;
};

} // namespace fftrig::tune
