#pragma once

#include "fftrig/bad_configuration.hpp"
#include "fftrig/device_info.hpp"
#include "fftrig/source_language.hpp"
#include "fftrig/transform_spec.hpp"

#include <array>
#include <cstddef>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

// Kernel source, with no device present. Everything here throws `bad_configuration`.
namespace fftrig {

/// Writes the kernels that plans would run on such a device, each once, as source that builds by
/// itself. Returns their names.
std::vector<std::string> generate_fft_kernels(std::ostream& os, transform_list const& transforms,
                                              device_info const& info,
                                              source_language language = source_language::opencl_c);
inline std::vector<std::string>
generate_fft_kernels(std::ostream& os, std::vector<configuration> const& cfgs,
                     device_info const& info,
                     source_language language = source_language::opencl_c) {
    return generate_fft_kernels(os, transform_list(cfgs), info, language);
}

/// A one-dimensional transform that one work item does in its registers. The block sizes are the
/// planner's choice: read them, but do not change them.
struct small_batch_configuration {
    int direction; ///< The sign of the exponent.
    std::size_t M;
    std::size_t Mb; ///< How much of M one work group takes.
    std::size_t N;
    std::size_t Kb; ///< How much of K one work group takes.
    std::size_t sgs;
    precision fp;
    transform_type type;
    std::array<std::size_t, 3> istride;
    std::array<std::size_t, 3> ostride;
    bool inplace_unsupported;
    char const* load_function; ///< Their source must come before the kernel's.
    char const* store_function;
    device_info device = {};
    std::size_t work_group_size = 0;

    /// A name for the kernel, which differs whenever the other members do.
    [[nodiscard]] std::string identifier() const;
};

/// A one-dimensional transform that one work group does in its local memory.
struct factor2_slm_configuration {
    int direction;
    std::size_t M;
    std::size_t Mb;
    std::size_t N;
    std::vector<int> factorization; ///< Its product is N, or N / 2 for an even real transform.
    std::size_t Nb;                 ///< The work items that share one transform.
    std::size_t Kb;
    std::size_t sgs;
    precision fp;
    transform_type type;
    std::array<std::size_t, 3> istride;
    std::array<std::size_t, 3> ostride;
    bool inplace_unsupported;
    char const* load_function;
    char const* store_function;
    device_info device = {};
    std::size_t work_group_size = 0;

    [[nodiscard]] std::string identifier() const;
};

/// For N up to 128. Beyond about 64 the registers spill.
small_batch_configuration configure_small_batch_fft(configuration const& cfg,
                                                    device_info const& info);
factor2_slm_configuration configure_factor2_slm_fft(configuration const& cfg,
                                                    device_info const& info);

/// These write OpenCL C. An empty name means `identifier()`. docs/caching.md says how to launch it.
void generate_small_batch_fft(std::ostream& os, small_batch_configuration const& config,
                              std::string_view name = {});
void generate_factor2_slm_fft(std::ostream& os, factor2_slm_configuration const& config,
                              std::string_view name = {});

/// The bytes that the kernel's `tables` parameter must point to.
std::vector<std::byte> kernel_tables(factor2_slm_configuration const& config);

} // namespace fftrig
