#include "verify/process/message.hpp"

#include <fmt/core.h>

#include <charconv>
#include <stdexcept>

namespace fftrig::verify {

message& message::put(std::string text) {
    fields_.push_back(std::move(text));
    return *this;
}

message& message::put(double number) {
    return put(fmt::format("{}", number));
}

message& message::put(outcome const& result) {
    return put(to_string(result.status)).put(result.reason).put(result.error.value_or(-1));
}

std::string message::take_text() {
    if (fields_.empty()) {
        throw std::runtime_error("a message between processes ends early");
    }
    std::string text = std::move(fields_.front());
    fields_.pop_front();
    return text;
}

double message::take_number() {
    std::string const text = take_text();
    double number = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc{}) {
        throw std::runtime_error("a message between processes has '" + text + "' for a number");
    }
    return number;
}

outcome message::take_outcome() {
    outcome result{parse_status(take_text()), take_text()};
    if (double const error = take_number(); error != -1) {
        result.error = error;
    }
    return result;
}

} // namespace fftrig::verify
