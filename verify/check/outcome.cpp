#include "verify/check/outcome.hpp"

#include <array>

namespace fftrig::verify {
namespace {

constexpr std::array names{"ok", "wrong", "unsupported", "failed"};

} // namespace

char const* to_string(status s) {
    return names.at(static_cast<std::size_t>(s));
}

} // namespace fftrig::verify
