#pragma once

#include "core/storage.hpp"
#include "fftrig/fft_plan.hpp"
#include "runtime/device.hpp"

namespace fftrig {

/// The arguments of one execution.
struct call {
    device_pointer in;
    device_pointer out;
    device_pointer workspace = {};
    device_pointer user = {};
    double scale = 1;
    device_pointer filter = {};
    device_pointer in_imaginary = {};
    device_pointer out_imaginary = {};

    bool operator==(call const&) const = default;
};

/// The call for a back end's `execute_options`. `pointer` converts one of its buffers.
template <typename Buffer, typename Convert>
call call_of(device_pointer in, device_pointer out, basic_execute_options<Buffer> const& options,
             Convert pointer) {
    return {in,
            out,
            pointer(options.workspace),
            pointer(options.user_data),
            options.scale,
            pointer(options.filter),
            pointer(options.input_imaginary),
            pointer(options.output_imaginary)};
}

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
        char const* name = nullptr; ///< Null if the plan has no such buffer.
        storage data = {};
        /// 0 accepts anything: only the user's callback touches such a buffer.
        u64 alignment = 0;
        u64 span_bytes = data.span_bytes();
        u64 bytes_before = data.bytes_before();
    };

    /// A buffer of a call.
    struct argument {
        needs const* wanted;
        region found; ///< From its lowest element on.
    };

    static needs needs_of(problem const& p, side s, char const* name);
    [[nodiscard]] needs workspace_needs(u64 bytes) const;
    static region check_one(device_pointer p, needs const& wanted, device const& dev);
    static void require_apart(argument const& a, argument const& b);

    needs in_;
    needs out_;
    needs in_imaginary_;
    needs out_imaginary_;
    needs filter_;
    precision fp_;
};

} // namespace fftrig
