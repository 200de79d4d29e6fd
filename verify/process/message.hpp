#pragma once

#include "verify/check/outcome.hpp"

#include <deque>
#include <string>

namespace fftrig::verify {

/// Values on their way between two copies of one program, taken in the order in which they were
/// put.
class message {
  public:
    message() = default;
    explicit message(std::deque<std::string> fields) : fields_(std::move(fields)) {}

    message& put(std::string text);
    message& put(double number);
    message& put(outcome const& result);

    /// These throw if the message holds something else.
    std::string take_text();
    double take_number();
    outcome take_outcome();

    [[nodiscard]] bool empty() const { return fields_.empty(); }
    [[nodiscard]] std::deque<std::string> const& fields() const { return fields_; }

  private:
    std::deque<std::string> fields_;
};

} // namespace fftrig::verify
