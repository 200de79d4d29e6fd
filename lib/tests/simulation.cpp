#include "tests/simulation.hpp"

#include "core/text.hpp"
#include "runtime/executable.hpp"
#include "tests/definitions.hpp"
#include "tests/host_device.hpp"
#include "tests/ptx_interpreter.hpp"
#include "tests/scalars.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <random>

namespace fftrig::testing {

namespace {

constexpr std::byte poison{0xff};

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
        auto const memory = std::make_shared<host_buffer>(bytes, poison);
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
        // Every other launch gets pointers that are aligned to a real alone, where they may be.
        interpret_ptx(f, work, ++launches_ % 2 == 1);
    }

  private:
    kernel_form form_;
    u64 launches_ = 0;
    std::map<std::string, ir::function> functions_;
};

/// One of a call's arrays, in poisoned memory of its own or in that of another.
struct placed_array {
    storage layout;
    host_buffer* parts; ///< Two buffers, of which the second is for split imaginary parts.
    u64 origin;         ///< The byte of the element whose indices are all 0.

    [[nodiscard]] device_pointer pointer(std::size_t part) const {
        return {&parts[part], true, origin};
    }

    /// Calls `use` with the number of each element, that of each of its parts, and their bytes.
    void for_each_part(auto use) const {
        element_type const type = layout.element;
        for (u64 i = 0; i < layout.size(); ++i) {
            u64 byte = origin;
            for (u64 rest = i; auto const [extent, stride] : layout.axes) {
                byte += std::exchange(rest, rest / extent) % extent * static_cast<u64>(stride) *
                        type.bytes();
            }
            for (u64 part = 0; part < (type.is_real ? 1 : 2); ++part) {
                std::byte* const at = type.is_split ? &parts[part][byte]
                                                    : &parts[0][byte + part * bytes_of(type.part)];
                use(i, part, std::span(at, bytes_of(type.part)));
            }
        }
    }

    void fill_at_random(double size) const {
        std::mt19937_64 random(layout.size());
        scalar const type = layout.element.part;
        for_each_part([&](u64, u64, std::span<std::byte> bytes) {
            u64 const bits =
                is_integer(type)
                    ? random()
                    : to_bits(type, std::uniform_real_distribution(-size, size)(random));
            std::memcpy(bytes.data(), &bits, bytes.size());
        });
    }

    [[nodiscard]] values read() const {
        values all(layout.size());
        for_each_part([&](u64 i, u64 part, std::span<std::byte> bytes) {
            u64 bits = 0;
            std::memcpy(&bits, bytes.data(), bytes.size());
            long double const x = from_bits(layout.element.part, bits);
            part == 0 ? all[i].real(x) : all[i].imag(x);
        });
        return all;
    }

    void erase() const {
        for_each_part(
            [](u64, u64, std::span<std::byte> bytes) { std::ranges::fill(bytes, poison); });
    }
};

using buffer_pair = std::array<host_buffer, 2>;

/// Makes the buffers large enough.
placed_array place(storage const& layout, buffer_pair& buffers, u64 origin) {
    for (host_buffer& each : buffers) {
        each.resize(
            std::max<u64>(each.size(), origin + layout.span_bytes() - layout.bytes_before()),
            poison);
    }
    return {layout, buffers.data(), origin};
}

/// Whether an element of the output is a real transform's bin 0 or, in one dimension, n / 2.
bool must_be_real(problem const& p, storage const& out, u64 element) {
    bool is_sum = p.changes_type() && p.in.element.is_real;
    for (std::size_t i = 0; i < p.axes.size(); element /= out.axes[i++].extent) {
        u64 const bin = element % out.axes[i].extent;
        is_sum = is_sum && (!p.axes[i].is_fourier() || bin == 0 ||
                            (p.lengths().size() == 1 && 2 * bin == p.axes[i].length));
    }
    return is_sum;
}

std::string compare(problem const& p, values const& found, values const& expected, double scale) {
    storage const out = storage_of(p, side::out);
    long double error = 0;
    long double energy = 0;
    for (u64 i = 0; i < found.size(); ++i) {
        if (found[i].imag() != 0 && std::abs(found[i].imag()) < 1e-3 && must_be_real(p, out, i)) {
            return "a bin that must be real is not";
        }
        error += norm(found[i] - expected[i] * static_cast<long double>(scale));
        energy += norm(expected[i] * static_cast<long double>(scale));
    }
    double const excess =
        error == 0 ? 0 : std::sqrt(static_cast<double>(error / energy)) / error_bound(p);
    return excess <= 1 ? "" : concat("the error is ", excess, " times the bound");
}

/// The largest power of two that keeps a half-precision output finite.
double safe_scale(problem const& p, values const& expected) {
    long double most = 1;
    for (wide_complex const& value : expected) {
        most = std::max(most, std::abs(value));
    }
    return p.out.element.part == scalar::f16 ? std::ldexp(1, std::min(0, 14 - std::ilogb(most)))
                                             : 1;
}

std::string check(problem const& p, executable const& program, u64 shift) {
    bool const in_place = p.placement == placement::in_place;
    storage const in = storage_of(p, side::in);
    storage const out = storage_of(p, side::out);
    auto const origin = [&](storage const& own, storage const& other) {
        return shift + std::max(own.bytes_before(), in_place ? other.bytes_before() : 0);
    };
    buffer_pair inputs;
    buffer_pair separate_outputs;
    buffer_pair filters;
    buffer_pair& outputs = in_place ? inputs : separate_outputs;
    placed_array const input = place(in, inputs, origin(in, out));
    placed_array const output = place(out, outputs, origin(out, in));
    placed_array const filter =
        place(p.has_filter() ? filter_storage(p) : storage{}, filters, shift);
    input.fill_at_random(0.5);
    filter.fill_at_random(1);
    values const expected = expected_output(p, input.read(), filter.read());
    double const scale = (in.size() % 3 == 0 ? -0.3 : 1) * safe_scale(p, expected);

    buffer_pair const before = inputs;
    // Twice, as the first run must leave tables and counters fit for the next.
    for (int run = 0; run < 2; ++run) {
        output.erase();
        inputs = in_place ? before : inputs;
        auto const commands = program.dev().make_queue(false);
        program.execute(*commands, {input.pointer(0),
                                    output.pointer(0),
                                    {},
                                    {},
                                    scale,
                                    filter.pointer(0),
                                    input.pointer(1),
                                    output.pointer(1)});
        commands->finish();
    }
    if (!in_place && inputs != before) {
        return "the input changed";
    }
    values const found = output.read();
    output.erase();
    input.erase();
    auto const is_poison = [](host_buffer const& b) { return b == host_buffer(b.size(), poison); };
    return std::ranges::all_of(outputs, is_poison) ? compare(p, found, expected, scale)
                                                   : "a gap was written";
}

} // namespace

std::string simulate(any_transform const& transform, target const& on, kernel_form run) {
    problem const& p = transform.get();
    std::string passes;
    std::string fault;
    try {
        auto const planned = std::make_shared<blueprint const>(p, on);
        passes = describe(planned->schedule, p.batch_count());
        interpreting_device dev(*planned, on.device, run);
        auto const program = std::make_shared<executable>(p, dev.share(), plan_options{},
                                                          scratch_use::per_queue, planned);
        for (problem const& call : placements_of(p)) {
            fault += check(call, *program, (p.points() + p.batch_count()) % 2 * 48);
        }
    } catch (std::logic_error const& e) {
        fault = e.what();
    }
    return fault.empty()
               ? ""
               : concat(descriptor_of(p), " on ", on.device.to_string(), ": ", fault, '\n', passes);
}

target default_target(any_transform const& transform, device_info const& device) {
    return default_target(transform.get(), class_of(transform.get(), device), {device});
}

} // namespace fftrig::testing
