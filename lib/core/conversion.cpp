#include "core/storage.hpp"
#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"
#include "fftrig/layout.hpp"

#include <cmath>
#include <limits>

namespace fftrig {

namespace {

/// The faults that a `problem` cannot even hold.
void check_members(configuration const& cfg) {
    auto const require = [](bool holds, auto const&... fault) {
        if (!holds) {
            throw bad_configuration(concat(fault...));
        }
    };
    require(cfg.dim >= 1 && cfg.dim <= max_fft_dim, "dim is ", cfg.dim, ", but must be 1, 2 or 3");
    require(cfg.fp == precision::f32 || cfg.fp == precision::f64,
            "the precision must be f32 or f64");
    require(cfg.dir == direction::forward || cfg.dir == direction::backward,
            "the direction must be forward or backward");
    require(cfg.type != transform_type::r2c || cfg.dir == direction::forward,
            "real to complex runs forward; set dir to direction::forward");
    require(cfg.type != transform_type::c2r || cfg.dir == direction::backward,
            "complex to real runs backward; set dir to direction::backward");

    auto const refuse = [&](auto const&... cause) { require(false, cfg.to_string(), cause...); };
    if (!is_finite_in(cfg.fp, cfg.scale)) {
        refuse(": the scale must be finite in the transform's precision");
    }
    user_module const& callbacks = cfg.callbacks;
    if (callbacks && (callbacks.data == nullptr || callbacks.length == 0)) {
        refuse(": a callback is named, but the user module has no source");
    }
    for (char const* name : {callbacks.load_function, callbacks.store_function}) {
        if (name != nullptr && !is_identifier(name)) {
            refuse(": the callback's name '", name, "' is not an identifier");
        }
    }
}

} // namespace

problem to_problem(configuration const& cfg) {
    user_module const& user = cfg.callbacks;
    auto const end = [&](transform_type real_in, char const* callback) {
        return endpoint{{scalar_of(cfg.fp), cfg.type == real_in},
                        callback != nullptr ? callback : ""};
    };
    problem p{.axes = {},
              .compute = cfg.fp,
              .sign = static_cast<int>(cfg.dir),
              .in = end(transform_type::r2c, user.load_function),
              .out = end(transform_type::c2r, user.store_function),
              .placement = cfg.placement,
              .factor = output_factor(cfg)};
    p.axes.reserve(cfg.dim + 2);
    for (unsigned i = 0; i < cfg.dim + 2; ++i) {
        axis_role const role = i == 1 && p.is_real() ? axis_role::halved : axis_role::transform;
        p.axes.push_back({i == 0 || i > cfg.dim ? axis_role::batch : role, cfg.shape[i],
                          to_stride(cfg.istride[i]), to_stride(cfg.ostride[i])});
    }
    if (user && user.data != nullptr) {
        // A length taken with sizeof counts the terminating zero.
        std::string_view const source(user.data, user.length);
        p.callback_source = source.substr(0, source.find('\0'));
        p.callbacks_take_user_data = user.takes_user_data;
    }
    return p;
}

problem checked_problem(configuration const& cfg) {
    check_members(cfg);
    problem p = to_problem(cfg);
    validate(p);
    return p;
}

void validate(configuration const& cfg) {
    checked_problem(cfg);
}

bool fits_configuration(problem const& p) {
    auto const runs_forwards = [](axis const& a) { return a.in_stride >= 0 && a.out_stride >= 0; };
    return p.is_plain() && p.axes.size() <= max_tensor_dim &&
           std::ranges::all_of(p.axes, runs_forwards) &&
           std::ranges::count(p.axes, true, &axis::is_batch) == 2 &&
           (p.axes[1].role == axis_role::halved) == p.is_real();
}

configuration to_configuration(problem const& p) {
    if (!fits_configuration(p)) {
        throw bad_configuration(concat(descriptor_of(p),
                                       ": a `configuration` cannot hold this transform; use a "
                                       "`transform_spec` or `parse_transform`"));
    }
    auto const name = [](endpoint const& end) {
        return end.callback.empty() ? nullptr : end.callback.c_str();
    };
    configuration cfg{.dim = static_cast<unsigned>(p.axes.size() - 2),
                      .shape = {},
                      .fp = p.compute,
                      .dir = static_cast<direction>(p.sign),
                      .type = p.in.element.is_real    ? transform_type::r2c
                              : p.out.element.is_real ? transform_type::c2r
                                                      : transform_type::c2c,
                      .istride = {},
                      .ostride = {},
                      .callbacks = {p.callback_source.data(), p.callback_source.size(), name(p.in),
                                    name(p.out), kernel_language::opencl_c,
                                    p.callbacks_take_user_data},
                      .placement = p.placement,
                      .scale = p.factor};
    for (std::size_t i = 0; i < p.axes.size(); ++i) {
        cfg.shape.at(i) = p.axes[i].length;
        cfg.istride[i] = static_cast<std::size_t>(p.axes[i].in_stride);
        cfg.ostride[i] = static_cast<std::size_t>(p.axes[i].out_stride);
    }
    return cfg;
}

} // namespace fftrig
