#pragma once

#include "harness/process/message.hpp"
#include "verify/check/outcome.hpp"

namespace fftrig::verify {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(outcome, status, reason, error)

} // namespace fftrig::verify
