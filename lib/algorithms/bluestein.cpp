// Bluestein's algorithm, for one axis with a prime factor that no pass can hold. With the chirp
// c[j] = exp(sign pi i j^2 / n), the identity 2 j k = j^2 + k^2 - (k - j)^2 gives
//
//     X[k] = c[k] (sum over j of c[j] x[j] conj(c[k - j])),
//
// which is a convolution, and may be padded to any length from 2 n - 2 on. A real transform has
// half the bins, so 3 n / 2 will do.

#include "algorithms/convolution.hpp"
#include "algorithms/padding.hpp"

namespace fftrig {

solution bluestein(subproblem const& p, target const& on) {
    if (p.transformed().size() != 1) {
        return {};
    }
    subproblem child = p;
    dimension& axis = child.dimensions[p.transformed().front()];
    u64 const n = axis.extent;
    if (!has_large_prime(n)) {
        return {};
    }
    bool const is_real = axis.role == role::halved;
    if (is_real) {
        child.out = mirrored(child.out, axis.label, n, 1);
        std::get<operation::mirror>(child.out.operations.front()).doubles = p.is_transposed;
    }
    axis = {padded_length(is_real ? n + n / 2 : 2 * n - 2), role::transform, axis.label};
    form const position(axis.label, 1);
    operation::chirp const chirp{position, {table::kind::chirp, n, p.sign}};
    child.in = with(with(child.in, operation::pad{position, n}), chirp);
    child.out = with(with(child.out, operation::pad{position, is_real ? n / 2 + 1 : n}), chirp);

    // Twiddles cost less on stores than on loads, so the passes are built as they will run.
    if (p.is_transposed) {
        std::swap(child.in, child.out);
    }
    solution passes = convolution(child,
                                  {.values = {p.is_transposed ? table::kind::chirp_response_ahead
                                                              : table::kind::chirp_response,
                                              n, p.sign, axis.extent}},
                                  on);
    constexpr double chirps = 0.5; // They take back what joining the passes saves.
    passes.cost = (passes.cost + chirps) * static_cast<double>(axis.extent) /
                  static_cast<double>(n) * (p.halves() ? 2 : 1);
    return in_order_of(p, std::move(passes));
}

} // namespace fftrig
