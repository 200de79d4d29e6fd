#pragma once

#include <level_zero/ze_api.h>

#include <stdexcept>
#include <string>

namespace fftrig::ze {

/// A failed Level Zero call. After a failed build, `what()` holds the driver's log.
class error : public std::runtime_error {
  public:
    error(std::string const& what, ze_result_t result)
        : std::runtime_error(what), result_(result) {}

    [[nodiscard]] ze_result_t error_code() const noexcept { return result_; }

  private:
    ze_result_t result_;
};

char const* ze_result_to_string(ze_result_t result);

/// Throws `error` unless the result is `ZE_RESULT_SUCCESS`.
void check(ze_result_t result, char const* call);

} // namespace fftrig::ze

#define FFTRIG_ZE_CHECK(call) ::fftrig::ze::check((call), #call)
