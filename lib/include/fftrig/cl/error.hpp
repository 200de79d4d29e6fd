#pragma once

#include "fftrig/cl/api.hpp"

#include <stdexcept>
#include <string>

namespace fftrig::cl {

/// A failed OpenCL call. After a failed build, `what()` holds the compiler's log.
class error : public std::runtime_error {
  public:
    error(std::string const& what, cl_int status) : std::runtime_error(what), status_(status) {}

    [[nodiscard]] cl_int status_code() const noexcept { return status_; }

  private:
    cl_int status_;
};

char const* cl_status_to_string(cl_int status);

/// Throws `error` unless the status is `CL_SUCCESS`.
void check(cl_int status, char const* call);

} // namespace fftrig::cl

#define FFTRIG_CL_CHECK(call) ::fftrig::cl::check((call), #call)
