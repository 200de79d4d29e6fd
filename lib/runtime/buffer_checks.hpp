#pragma once

#include "core/problem.hpp"
#include "runtime/device.hpp"

namespace fftrig {

/// The arguments of one execution.
struct call {
    device_pointer in;
    device_pointer out;
    device_pointer workspace = {};
    device_pointer user = {};
    double scale = 1;
};

/// Holds a call's buffers to what the plan needs, as far as the driver can tell. Throws
/// `std::invalid_argument`.
class buffer_checks {
  public:
    explicit buffer_checks(problem const& p);

    /// Returns whether the call is in place.
    [[nodiscard]] bool check(call const& c, u64 workspace_bytes, device const& dev) const;
    region check_workspace(device_pointer workspace, u64 bytes, device const& dev) const;

  private:
    struct needs {
        char const* name;
        storage data;
        /// 0 accepts anything: only the user's callback touches such a buffer.
        u64 alignment;
        u64 span_bytes = data.span_bytes();
    };

    static needs needs_of(problem const& p, side s);
    [[nodiscard]] needs workspace_needs(u64 bytes) const;
    static region check_one(device_pointer p, needs const& wanted, device const& dev);
    static void require_apart(needs const& a, region const& at_a, needs const& b,
                              region const& at_b);

    needs in_;
    needs out_;
    precision fp_;
};

} // namespace fftrig
