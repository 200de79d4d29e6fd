#include "tests/simulation.hpp"

#include "core/text.hpp"
#include "fftrig/layout.hpp"
#include "planner/tunable.hpp"
#include "runtime/executable.hpp"
#include "tests/host_device.hpp"
#include "tests/ptx_interpreter.hpp"

#include <fftw3.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <numeric>

namespace fftrig::testing {

namespace {

class interpreting_device final : public host_device {
  public:
    interpreting_device(blueprint const& planned, machine const& info, kernel_form run)
        : host_device({info, 0, 0, ~u64{0}, ~u64{0}, true}), form_(run) {
        for (auto const& [k, signature] : planned.signatures) {
            functions_.emplace(signature.name, planned.code_of(*k));
        }
    }

    [[nodiscard]] std::string architecture() const override { return "interpreter"; }
    [[nodiscard]] std::string toolchain() const override { return {}; }
    std::vector<std::uint8_t> build_binary(std::string const& /*source*/,
                                           std::span<generated_kernel const> /*kernels*/) override {
        return {};
    }
    shared_module load(std::span<std::uint8_t const> /*binary*/,
                       module_format /*format*/) override {
        return {};
    }
    kernel_handle find_kernel(shared_module const& /*mod*/, std::string const& name,
                              kernel_needs /*needs*/) override {
        return {&functions_.at(name), [](void*) {}};
    }

    device_memory allocate(std::size_t bytes, memory_kind /*kind*/) override {
        auto const memory = std::make_shared<host_buffer>(bytes, std::byte{0xff});
        return {{memory.get(), true}, [memory](device_pointer) {}};
    }
    void upload(device_pointer to, std::span<std::byte const> bytes) override {
        static_cast<host_buffer*>(to.value)->assign(bytes.begin(), bytes.end());
    }
    void run(launch const& work) override {
        if (work.block[0] > properties().info.max_work_group_size ||
            work.local_bytes > properties().info.local_memory_size) {
            throw std::logic_error("a launch beyond the device's limits");
        }
        auto const& f = *static_cast<ir::function const*>(work.kernel);
        if (form_ == kernel_form::ir) {
            return interpret(f, work);
        }
        // Every other launch gets pointers that are aligned to a real alone, if all may be.
        bool const shifts =
            ++launches_ % 2 == 1 && std::ranges::all_of(f.parameters, [](auto const& p) {
                return p.what != ir::parameter::kind::data || p.port.real ||
                       p.port.may_be_unaligned;
            });
        interpret_ptx(f, work, shifts ? real_bytes(f.fp) : 0);
    }

  private:
    kernel_form form_;
    u64 launches_ = 0;
    std::map<std::string, ir::function> functions_;
};

/// The place of each real number of a side, in packed order.
std::vector<u64> real_offsets(side_layout const& side) {
    u64 const parts = side.is_complex ? 2 : 1;
    std::vector<u64> offsets;
    for (u64 i = 0; i < side.size() * parts; ++i) {
        u64 offset = 0;
        u64 rest = i / parts;
        for (unsigned d = 0; d < side.rank; rest /= side.shape[d++]) {
            offset += rest % side.shape[d] * side.stride[d];
        }
        offsets.push_back(offset * parts + i % parts);
    }
    return offsets;
}

std::vector<long double> reference(configuration cfg, std::vector<long double> in) {
    cfg.set_strides_default(false);
    auto const axis = [&](unsigned i) {
        return fftwl_iodim{static_cast<int>(cfg.shape[i]), static_cast<int>(cfg.istride[i]),
                           static_cast<int>(cfg.ostride[i])};
    };
    std::vector<fftwl_iodim> axes;
    for (unsigned i = cfg.dim; i >= 1; --i) {
        axes.push_back(axis(i));
    }
    std::array const batch = {axis(0), axis(cfg.dim + 1)};
    std::vector<long double> out(output_layout(cfg).span_bytes() / real_bytes(cfg.fp));
    auto* const complex_in = reinterpret_cast<fftwl_complex*>(in.data());
    auto* const complex_out = reinterpret_cast<fftwl_complex*>(out.data());
    auto const rank = static_cast<int>(cfg.dim);
    fftwl_plan plan = nullptr;
    if (cfg.type == transform_type::c2c) {
        plan = fftwl_plan_guru_dft(rank, axes.data(), 2, batch.data(), complex_in, complex_out,
                                   static_cast<int>(cfg.dir), FFTW_ESTIMATE);
    } else if (cfg.type == transform_type::r2c) {
        plan = fftwl_plan_guru_dft_r2c(rank, axes.data(), 2, batch.data(), in.data(), complex_out,
                                       FFTW_ESTIMATE);
    } else {
        plan = fftwl_plan_guru_dft_c2r(rank, axes.data(), 2, batch.data(), complex_in, out.data(),
                                       FFTW_ESTIMATE);
    }
    fftwl_execute(plan);
    fftwl_destroy_plan(plan);
    return out;
}

/// Whether a real number of the packed output is the imaginary part of a real transform's bin 0 or,
/// in one dimension, N / 2.
bool must_be_zero(configuration const& cfg, u64 i) {
    u64 const bins = output_layout(cfg).size() / cfg.shape[0] / cfg.shape[cfg.dim + 1];
    u64 const bin = i / 2 / cfg.shape[0] % bins;
    return cfg.type == transform_type::r2c && i % 2 == 1 &&
           (bin == 0 || (cfg.dim == 1 && 2 * bin == cfg.shape[1]));
}

double error_bound(configuration const& cfg) {
    u64 const points = points_per_transform(cfg);
    double const c = points > 1 && prime_factors(points).back() > 13 ? 4 : 2;
    return c * (cfg.fp == precision::f32 ? 0x1p-24 : 0x1p-53) *
           std::sqrt(std::max(1.0, std::log2(static_cast<double>(points))));
}

template <typename Real>
std::string check(configuration const& cfg, executable const& program, bool in_place, u64 shift) {
    side_layout const in = input_layout(cfg);
    side_layout const out = output_layout(cfg);
    constexpr std::byte poison{0xff};
    host_buffer input(shift + std::max(in.span_bytes(), in_place ? out.span_bytes() : 0), poison);
    host_buffer separate_output(shift + out.span_bytes(), poison);
    host_buffer& output = in_place ? input : separate_output;
    auto const at = [&](host_buffer& buffer, u64 i) {
        return buffer.data() + shift + i * sizeof(Real);
    };

    std::mt19937_64 random(in.size());
    std::vector<long double> packed;
    for (u64 const offset : real_offsets(in)) {
        Real const x = std::uniform_real_distribution<Real>(-0.5, 0.5)(random);
        std::memcpy(at(input, offset), &x, sizeof(x));
        packed.push_back(x);
    }
    host_buffer const before = input;
    double const scale = in.size() % 3 == 0 ? -0.3 : 1;
    // Twice, as the first run must leave tables and counters fit for the next.
    for (int run = 0; run < 2; ++run) {
        output.assign(output.size(), poison);
        input = in_place || run == 0 ? before : input;
        auto const commands = program.dev().make_queue(false);
        program.execute(*commands, {{&input, true, shift}, {&output, true, shift}, {}, {}, scale});
        commands->finish();
    }
    if (!in_place && input != before) {
        return "the input changed";
    }

    std::vector<long double> const expected = reference(cfg, packed);
    std::vector<u64> const offsets = real_offsets(out);
    long double error = 0;
    long double norm = 0;
    for (u64 i = 0; i < offsets.size(); ++i) {
        Real y = 0;
        std::memcpy(&y, at(output, offsets[i]), sizeof(y));
        std::fill_n(at(output, offsets[i]), sizeof(y), poison);
        long double const wanted = expected[i] * output_factor(cfg) * scale;
        if (y != 0 && std::abs(y) < 1e-3 && must_be_zero(cfg, i)) {
            return "a bin that must be real is not";
        }
        error += (y - wanted) * (y - wanted);
        norm += wanted * wanted;
    }
    for (u64 const offset : in_place ? real_offsets(in) : std::vector<u64>{}) {
        std::fill_n(at(output, offset), sizeof(Real), poison);
    }
    if (output != host_buffer(output.size(), poison)) {
        return "a gap was written";
    }
    double const excess = std::sqrt(static_cast<double>(error / norm)) / error_bound(cfg);
    return excess <= 1 ? "" : concat("the error is ", excess, " times the bound");
}

u64 pick(std::mt19937_64& random, std::initializer_list<u64> choices) {
    return choices.begin()[random() % choices.size()];
}

/// Lays the axes out in `order`, each with some padding.
tensor_extents padded_strides(std::mt19937_64& random, tensor_extents const& shape,
                              std::vector<unsigned> const& order) {
    tensor_extents stride = {};
    u64 next = pick(random, {1, 1, 2});
    for (unsigned const i : order) {
        stride[i] = next;
        next = next * shape[i] + pick(random, {0, 0, 1, 3});
    }
    return stride;
}

void scramble_strides(std::mt19937_64& random, configuration& cfg) {
    bool const in_place = cfg.placement == placement::in_place;
    bool const padded_real = in_place && cfg.type != transform_type::c2c;
    auto const strides_for = [&](side_layout const& side) {
        std::vector<unsigned> order(side.rank);
        std::iota(order.begin(), order.end(), 0);
        std::shuffle(order.begin() + (padded_real ? 2 : 0), order.end(), random);
        return padded_strides(random, side.shape, order);
    };
    if (!in_place) {
        cfg.istride = strides_for(input_layout(cfg));
        cfg.ostride = strides_for(output_layout(cfg));
        return;
    }
    bool const forward = cfg.type == transform_type::r2c;
    cfg.istride = cfg.ostride = strides_for(forward ? output_layout(cfg) : input_layout(cfg));
    for (unsigned i = 2; i < cfg.dim + 2 && padded_real; ++i) {
        (forward ? cfg.istride : cfg.ostride)[i] *= 2;
    }
}

} // namespace

std::string simulate(configuration const& cfg, target const& on, kernel_form run) {
    problem const p = checked_problem(cfg);
    auto const planned = std::make_shared<blueprint const>(p, on);
    std::string fault;
    try {
        interpreting_device dev(*planned, on.device, run);
        auto const program = std::make_shared<executable>(p, dev.share(), plan_options{},
                                                          scratch_use::per_queue, planned);
        // PTX has no callbacks, and so no pointers that are moved for them.
        u64 const shift = run == kernel_form::ir ? (p.points() + p.batch_count()) % 2 * 48 : 0;
        for (configuration const& call : placements_of(cfg)) {
            bool const in_place = call.placement == placement::in_place;
            fault += cfg.fp == precision::f32 ? check<float>(cfg, *program, in_place, shift)
                                              : check<double>(cfg, *program, in_place, shift);
        }
    } catch (std::logic_error const& e) {
        fault = e.what();
    }
    return fault.empty() ? ""
                         : concat(cfg.to_string(), " on ", on.device.to_string(), ": ", fault, '\n',
                                  describe(planned->schedule, p.batch_count()));
}

target default_target(configuration const& cfg, device_info const& device) {
    problem const p = checked_problem(cfg);
    return default_target(p, class_of(p, device), {device});
}

configuration with_callbacks(configuration cfg, bool load, bool store) {
    if (load || store) {
        cfg.callbacks = {" ", 1, load ? "load" : nullptr, store ? "store" : nullptr};
    }
    return cfg;
}

configuration random_configuration(std::mt19937_64& random, u64 max_points) {
    configuration cfg = {static_cast<unsigned>(pick(random, {1, 1, 1, 2, 2, 3})),
                         {pick(random, {1, 1, 1, 2, 3, 7, 20})},
                         random() % 2 == 0 ? precision::f32 : precision::f64};
    double room = std::log(static_cast<double>(max_points) / static_cast<double>(cfg.shape[0]));
    for (unsigned i = 1; i <= cfg.dim; ++i) {
        double const size = std::uniform_real_distribution(0.0, room)(random);
        cfg.shape[i] = static_cast<u64>(std::exp(size));
        room -= size;
    }
    std::shuffle(cfg.shape.begin() + 1, cfg.shape.begin() + 1 + cfg.dim, random);
    // Enough values that the error of a tiny transform is a mean, not one rounding.
    cfg.shape[cfg.dim + 1] = pick(random, {1, 2, 3, 5}) + 32 / points_per_transform(cfg);
    cfg.type = static_cast<transform_type>(random() % 3);
    bool const backward =
        cfg.type == transform_type::c2c ? random() % 2 == 0 : cfg.type == transform_type::c2r;
    cfg.dir = backward ? direction::backward : direction::forward;
    cfg.placement = static_cast<placement>(random() % 3);
    cfg.normalization = static_cast<normalization>(random() % 3);
    cfg.set_strides_default(cfg.placement != placement::out_of_place);
    if (random() % 2 == 0) {
        scramble_strides(random, cfg);
    }
    return with_callbacks(cfg, random() % 5 == 0, random() % 5 == 0);
}

target random_target(std::mt19937_64& random, configuration const& cfg) {
    device_info device = hopper;
    if (random() % 4 != 0) {
        device = {pick(random, {1, 24, 64, 256}),
                  {pick(random, {1, 8, 32})},
                  pick(random, {0, 512, 2048, 2048, 8192, 65536}),
                  random() % 5 == 0 ? device_type::cpu : device_type::gpu,
                  pick(random, {0, 4096, 1 << 20})};
    }
    // Few transforms here have enough of a batch for the usual choices.
    target on = random() % 3 != 0 ? default_target(to_problem(cfg), work_class::large, {device})
                                  : default_target(cfg, device);
    on.prefer.lag_bytes = 8192; // Enough for the few groups of a small transform.
    if (random() % 2 == 0) {
        preferences& p = on.prefer;
        for (tunable const& t : tunables(p)) {
            std::visit([&](auto member) { p.*member = t.values[random() % t.values.size()]; },
                       t.member);
        }
        // The rest, and values beyond those that the tuner tries.
        p.max_rader_prime = pick(random, {3, 19, 31});
        p.spare_registers = pick(random, {0, 32, 200});
        p.for_latency = random() % 3 == 0;
        p.max_lane_tile_bytes = pick(random, {1024, 262144});
        p.max_joined_passes = pick(random, {1, 2, 3, 5});
        p.max_unit_bytes = pick(random, {4096, 1 << 30});
        p.max_strip_bytes = pick(random, {0, 4096, 1 << 20});
        p.max_radix = pick(random, {2, 4, 8, 16, 32, 64});
        p.max_direct_prime = pick(random, {13, 31, 61});
        p.tile_bytes = pick(random, {256, 4096, 32768});
        p.points_per_thread = pick(random, {1, 4, 16, 32});
        p.direct_load_bytes = pick(random, {0, 32, 4096});
        p.direct_store_bytes = pick(random, {0, 32, 4096});
        p.scratch_bytes = pick(random, {1, 20000, 1 << 30});
        p.joined_tile_bytes = pick(random, {0, 4096});
        p.lag_bytes = 0;
        p.last_factor = pick(random, {0, 0, 2, 5});
        p.max_transform_bytes = pick(random, {256, 4096, 1 << 30});
        p.lanes = pick(random, {1, 1, 2, 8});
    }
    return on;
}

} // namespace fftrig::testing
