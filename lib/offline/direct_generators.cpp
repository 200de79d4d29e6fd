#include "algorithms/schedule.hpp"
#include "codegen/dialect.hpp"
#include "codegen/generate.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "fftrig/generator.hpp"
#include "fftrig/layout.hpp"
#include "runtime/tables.hpp"

#include <algorithm>
#include <optional>
#include <ostream>

namespace fftrig {

namespace {

constexpr std::size_t most_points_in_registers = 128;

template <typename Config>
constexpr bool is_in_registers = std::is_same_v<Config, small_batch_configuration>;

/// The transform that the members describe, for any K above 1.
template <typename Config>
configuration transform_of(Config const& c) {
    // The caller supplies the callbacks' source, but a configuration must have some.
    constexpr std::string_view no_source = "\n";
    return {1,
            {c.M, c.N, 2},
            c.fp,
            static_cast<direction>(c.direction),
            c.type,
            {c.istride[0], c.istride[1], c.istride[2]},
            {c.ostride[0], c.ostride[1], c.ostride[2]},
            {no_source.data(), no_source.size(), c.load_function, c.store_function},
            c.inplace_unsupported ? placement::out_of_place : placement::either};
}

/// The planner's kernel for the transform, if it needs only one.
template <typename Config>
std::optional<kernel> sole_kernel(Config const& c) {
    problem const p = to_problem(transform_of(c));
    target on = default_target(p, work_class::large, {c.device});
    on.prefer.searches = false;
    on.prefer.lanes = 1;
    on.prefer.pack_reals = false; // The signature counts offsets in reals.
    if constexpr (is_in_registers<Config>) {
        if (c.N > most_points_in_registers) {
            return std::nullopt;
        }
        on.prefer.max_radix = on.prefer.max_direct_prime = std::max<u64>(c.N, 2);
    }
    schedule const planned = make_schedule(p, on);
    std::vector<kernel const*> const all = planned.kernels();
    return all.size() == 1 && all[0]->passes.size() == 1 ? std::optional(*all[0]) : std::nullopt;
}

template <typename Config>
kernel required_kernel(Config const& c) {
    if (auto found = sole_kernel(c)) {
        return std::move(*found);
    }
    throw bad_configuration(concat(transform_of(c).to_string(), ": does not fit the ",
                                   is_in_registers<Config> ? "registers" : "local memory", " of ",
                                   c.device.to_string(), "; use generate_fft_kernels"));
}

u64 block_of(tiled_pass const& k, role which) {
    u64 block = 1;
    for (std::size_t i = 0; i < k.dimensions.size(); ++i) {
        block *= k.dimensions[i].role == which ? k.block(i) : 1;
    }
    return block;
}

std::vector<int> factors_of(tiled_pass const& k) {
    std::vector<int> factors;
    bool halve = k.halves();
    for (factor const& m : k.factors) {
        if (m.how != method::batch) {
            bool const halved = halve && m.length % 2 == 0;
            factors.push_back(static_cast<int>(halved ? m.length / 2 : m.length));
            halve = halve && !halved;
        }
    }
    return factors;
}

/// Fills in the members that the planner chooses.
template <typename Config>
Config with_choices(Config c, kernel const& whole) {
    tiled_pass const& k = whole.passes.front();
    c.Mb = block_of(k, role::batch);
    c.Kb = block_of(k, role::open_batch);
    c.work_group_size = k.threads;
    c.sgs = c.device.max_subgroup_size();
    if constexpr (!is_in_registers<Config>) {
        c.factorization = factors_of(k);
        c.Nb = ceil_div(k.threads, c.Mb * c.Kb);
    }
    return c;
}

template <typename Config>
Config configure(configuration const& cfg, device_info const& info) {
    validate(cfg);
    if (cfg.dim != 1 || output_factor(cfg) != 1 || cfg.callbacks.takes_user_data) {
        throw bad_configuration(concat(cfg.to_string(), ": the direct generators take one "
                                                        "dimension, without scaling or user data"));
    }
    Config c{};
    c.direction = static_cast<int>(cfg.dir);
    c.M = cfg.shape[0];
    c.N = cfg.shape[1];
    c.fp = cfg.fp;
    c.type = cfg.type;
    std::copy_n(cfg.istride.begin(), c.istride.size(), c.istride.begin());
    std::copy_n(cfg.ostride.begin(), c.ostride.size(), c.ostride.begin());
    c.load_function = cfg.callbacks.load_function;
    c.store_function = cfg.callbacks.store_function;
    c.device = info;
    // In place, a real transform with M > 1 may need scratch where out of place it does not.
    c.inplace_unsupported = !may_run_in_place(to_problem(cfg)) || !sole_kernel(c);
    return with_choices(c, required_kernel(c));
}

template <typename Config>
std::string identifier_of(Config const& c, std::string const& algorithm) {
    auto const callback = [](char const* name) { return name != nullptr ? name : ""; };
    std::string const rest =
        concat(join(c.istride, ","), ' ', join(c.ostride, ","), ' ', c.inplace_unsupported ? 1 : 0,
               ' ', callback(c.load_function), ' ', callback(c.store_function), ' ',
               c.device.to_string(), ' ', c.work_group_size);
    return concat(algorithm, '_', to_string(c.type), c.fp == precision::f32 ? "_s" : "_d",
                  c.direction < 0 ? 'f' : 'b', "_M", c.M, "_Mb", c.Mb, "_N", c.N, "_Kb", c.Kb,
                  "_sgs", c.sgs, '_', stable_hash(rest));
}

template <typename Config>
void print_kernel(std::ostream& os, Config const& c, std::string_view name) {
    kernel const k = required_kernel(c);
    if (std::string const planned = with_choices(c, k).identifier(); planned != c.identifier()) {
        throw bad_configuration(concat(c.identifier(),
                                       ": block sizes and factors are the "
                                       "planner's choice, which is ",
                                       planned));
    }
    ir::function code = generate(k, to_problem(transform_of(c)), signature::fixed);
    code.name = name.empty() ? c.identifier() : std::string(name);
    if (!is_identifier(code.name)) {
        throw bad_configuration(concat("the kernel's name '", name, "' is not an identifier"));
    }
    os << opencl_dialect().print({code});
}

} // namespace

std::string small_batch_configuration::identifier() const {
    return identifier_of(*this, "small_batch");
}

std::string factor2_slm_configuration::identifier() const {
    return identifier_of(*this, concat("factor2_slm_", join(factorization, "x"), "_Nb", Nb));
}

small_batch_configuration configure_small_batch_fft(configuration const& cfg,
                                                    device_info const& info) {
    return configure<small_batch_configuration>(cfg, info);
}

factor2_slm_configuration configure_factor2_slm_fft(configuration const& cfg,
                                                    device_info const& info) {
    return configure<factor2_slm_configuration>(cfg, info);
}

void generate_small_batch_fft(std::ostream& os, small_batch_configuration const& config,
                              std::string_view name) {
    print_kernel(os, config, name);
}

void generate_factor2_slm_fft(std::ostream& os, factor2_slm_configuration const& config,
                              std::string_view name) {
    print_kernel(os, config, name);
}

std::vector<std::byte> kernel_tables(factor2_slm_configuration const& config) {
    return compute_tables(required_kernel(config).tables, config.fp);
}

} // namespace fftrig
