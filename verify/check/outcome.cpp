#include "verify/check/outcome.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace fftrig::verify {
namespace {

constexpr std::array names{"ok", "wrong", "unsupported", "failed"};

} // namespace

char const* to_string(status s) {
    return names.at(static_cast<std::size_t>(s));
}

status parse_status(std::string_view text) {
    auto const* const found = std::find(names.begin(), names.end(), text);
    if (found == names.end()) {
        throw std::invalid_argument("'" + std::string(text) + "' is not a status");
    }
    return static_cast<status>(found - names.begin());
}

} // namespace fftrig::verify
