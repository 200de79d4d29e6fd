#include "core/overlap.hpp"
#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"
#include "fftrig/layout.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace fftrig {

namespace {

/// Far beyond any device, and low enough that padded sizes and their sums fit 64 bits.
constexpr double max_bytes = 0x1p56;
/// Keeps factorising a length quick.
constexpr std::size_t max_length = std::size_t{1} << 40;

[[noreturn]] void refuse(configuration const& cfg, std::string const& cause) {
    throw bad_configuration(concat(cfg.to_string(), ": ", cause));
}

void check_kinds(configuration const& cfg) {
    if (cfg.dim < 1 || cfg.dim > max_fft_dim) {
        throw bad_configuration(concat("dim is ", cfg.dim, ", but must be 1, 2 or 3"));
    }
    if (cfg.fp != precision::f32 && cfg.fp != precision::f64) {
        throw bad_configuration("the precision must be f32 or f64");
    }
    if (cfg.dir != direction::forward && cfg.dir != direction::backward) {
        throw bad_configuration("the direction must be forward or backward");
    }
    if (cfg.type == transform_type::r2c && cfg.dir != direction::forward) {
        throw bad_configuration("real to complex runs forward; set dir to direction::forward");
    }
    if (cfg.type == transform_type::c2r && cfg.dir != direction::backward) {
        throw bad_configuration("complex to real runs backward; set dir to direction::backward");
    }
}

void check_size(configuration const& cfg, side_layout const& side, char const* name) {
    double elements = 1;
    double span = 1;
    for (unsigned i = 0; i < side.rank; ++i) {
        auto const extent = static_cast<double>(std::max<std::size_t>(side.shape[i], 1));
        elements *= extent;
        span += (extent - 1) * static_cast<double>(side.stride[i]);
    }
    if (std::max(elements, span) * static_cast<double>(side.element_size) > max_bytes) {
        refuse(cfg, concat("the size of the ", name, " overflows: it spans more than 2^56 bytes"));
    }
}

void check_callbacks(configuration const& cfg) {
    user_module const& callbacks = cfg.callbacks;
    if (callbacks && (callbacks.data == nullptr || callbacks.length == 0)) {
        refuse(cfg, "a callback is named, but the user module has no source");
    }
    for (char const* name : {callbacks.load_function, callbacks.store_function}) {
        if (name != nullptr && !is_identifier(name)) {
            refuse(cfg, concat("the callback's name '", name, "' is not an identifier"));
        }
    }
}

void check_strides(configuration const& cfg) {
    switch (find_overlap(output_layout(cfg))) {
    case overlap::found:
        refuse(cfg, "the output strides make elements overlap");
    case overlap::undecided:
        refuse(cfg, "the output strides are too entangled to rule out that elements overlap");
    case overlap::none:
        break;
    }
    if (cfg.placement == placement::in_place && !strides_allow_in_place(cfg)) {
        refuse(cfg, cfg.type == transform_type::c2c
                        ? "in place needs equal input and output strides"
                        : "in place needs the padded real layout: equal strides along M and N1, "
                          "and real strides twice the complex ones beyond");
    }
}

} // namespace

void validate(configuration const& cfg) {
    check_kinds(cfg);
    for (unsigned i = 1; i <= cfg.dim; ++i) {
        if (cfg.shape[i] == 0) {
            refuse(cfg, concat("N", i, " is 0, but a length must be at least 1"));
        }
    }
    check_size(cfg, input_layout(cfg), "input");
    check_size(cfg, output_layout(cfg), "output");
    for (unsigned i = 1; i <= cfg.dim; ++i) {
        if (cfg.shape[i] > max_length) {
            refuse(cfg, concat("N", i, " exceeds 2^40, which is more than any device holds"));
        }
    }
    double const largest = cfg.fp == precision::f32 ? std::numeric_limits<float>::max()
                                                    : std::numeric_limits<double>::max();
    if (!(std::abs(cfg.scale) <= largest)) {
        refuse(cfg, "the scale must be finite in the transform's precision");
    }
    check_callbacks(cfg);
    if (output_layout(cfg).size() != 0) {
        check_strides(cfg);
    }
}

} // namespace fftrig
