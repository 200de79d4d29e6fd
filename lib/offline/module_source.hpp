#pragma once

#include "codegen/dialect.hpp"
#include "runtime/blueprint.hpp"

#include <optional>
#include <string>
#include <vector>

namespace fftrig {

struct needed_kernel {
    shared_blueprint whole; ///< The first that needs it.
    kernel const* code;
};

/// Each kernel once, in order. They serve every batch count, even where a transform's is 0. Throws
/// `bad_configuration`. The id tells a tuning file's devices apart.
std::vector<needed_kernel> needed_kernels(transform_list const& transforms, machine const& device,
                                          std::optional<std::uint64_t> device_id = {});

std::vector<std::string> names_of(std::vector<needed_kernel> const& kernels);

std::string module_source(std::vector<needed_kernel> const& kernels, dialect const& language);

} // namespace fftrig
