#include "codegen/code_hash.hpp"
#include "codegen/dialect.hpp"
#include "core/text.hpp"
#include "fftrig/layout.hpp"
#include "fftrig/parser.hpp"
#include "runtime/blueprint.hpp"
#include "tests/random_problems.hpp"
#include "tests/simulation.hpp"

#include <catch_compat.hpp>

using namespace fftrig;
using testing::hopper;

namespace {

std::string names_of(configuration const& cfg) {
    return blueprint(to_problem(cfg), testing::default_target(cfg, hopper)).fingerprint();
}

std::string passes_of(configuration const& cfg, target const& on) {
    return describe(make_schedule(to_problem(cfg), on), cfg.shape[cfg.dim + 1]);
}

std::string passes_of(char const* descriptor) {
    configuration const cfg = parse_fft_descriptor(descriptor);
    return passes_of(cfg, testing::default_target(cfg, hopper));
}

/// No other algorithm divides the row of a twiddle.
bool shares_an_axis(schedule const& planned) {
    auto const divides = [](view const& v) {
        auto const* const twiddle = v.find<operation::twiddle>();
        return twiddle != nullptr && twiddle->row_divisor > 1;
    };
    return std::ranges::any_of(planned.kernels(), [&](kernel const* k) {
        return std::ranges::any_of(k->passes,
                                   [&](pass const& p) { return divides(p.in) || divides(p.out); });
    });
}

/// Simulates the transform on a device so small that it takes the algorithm that `sign` names.
void check_algorithm(configuration const& cfg, char const* sign, u64 local_bytes, u64 joined = 2) {
    device_info const device = {64, {8}, local_bytes, device_type::gpu, 1 << 20};
    target on = {{device}, cfg.fp, {}};
    on.prefer.lag_bytes = 0;
    on.prefer.max_joined_passes = joined;
    CHECK_THAT(passes_of(cfg, on), ContainsSubstring(sign));
    CHECK(testing::simulate(cfg, on).empty());
}

void check_algorithm(char const* descriptor, char const* sign, u64 local_bytes) {
    check_algorithm(parse_fft_descriptor(descriptor), sign, local_bytes);
}

} // namespace

TEST_CASE("any transform is right on any device, with any tuning") {
    for (unsigned seed = 0; seed < 300; seed += testing::seed_step) {
        std::mt19937_64 random(seed);
        configuration const cfg = testing::random_configuration(random, 1000);
        std::string const fault = testing::simulate(cfg, testing::random_target(random, cfg));
        INFO("seed " << seed << ": " << fault);
        REQUIRE(fault.empty());
    }
}

TEST_CASE("the PTX of any transform is right") {
    for (unsigned seed = 1000; seed < 1100; seed += testing::seed_step) {
        std::mt19937_64 random(seed);
        configuration const cfg = testing::random_configuration(random, 600);
        target on = testing::random_target(random, cfg);
        on.prefer.lanes = 1;
        std::string const fault = testing::simulate(cfg, on, testing::kernel_form::ptx);
        INFO("seed " << seed << ": " << fault);
        REQUIRE(fault.empty());
    }
}

TEST_CASE("real slabs that are shared in place are walked in chunks") {
    configuration either = parse_fft_descriptor("drbi7.263*2");
    either.placement = placement::either;
    check_algorithm(either, "out of place:", 2048);
    for (char const* descriptor : {"srfi7.263*5", "drbi7.263*3", "drbi9.128x5"}) {
        check_algorithm(testing::with_callbacks(parse_fft_descriptor(descriptor), true, true),
                        "in chunks of M", 512);
    }
}

TEST_CASE("the rarer routes are right") {
    check_algorithm("scfo1024*5", "in the same launch", 2048);
    check_algorithm("drbo32x24x6*3", "in the same launch", 4096);
    check_algorithm("srfi9.600", "pass 1: copy", 1024);      // Rows are separated first.
    check_algorithm("drbi5.263*2", "Bluestein chirp", 2048); // And joined again afterwards.
    check_algorithm("scfo7.263", "in chunks of M", 2048);
    check_algorithm("dcbo2809", "(Rader", 8192);
    check_algorithm("scfo3127", "(Bluestein, padded", 131072); // Two large primes at once.
}

TEST_CASE("reals that lie in pairs are transformed as complex numbers, on any target") {
    std::map<std::string, int> seen;
    for (unsigned seed = 0; seed < 250; seed += testing::seed_step) {
        std::mt19937_64 random(seed);
        configuration cfg = testing::random_configuration(random, 1500);
        while (seed % 7 == 0 && (cfg.dim > 1 || cfg.shape[1] < 64)) {
            cfg = testing::random_configuration(random, 1500);
        }
        cfg.type = seed % 2 == 0 ? transform_type::r2c : transform_type::c2r;
        cfg.dir = seed % 2 == 0 ? direction::forward : direction::backward;
        cfg.shape[0] = 1;
        cfg.shape[1] *= seed % 3 == 0 ? 2 : 4;
        cfg.callbacks = {};
        cfg.set_strides_default(cfg.placement != placement::out_of_place);
        target on = testing::random_target(random, cfg);
        on.prefer.pack_reals = true;
        on.prefer.first_pass_bytes = 0;
        on.prefer.lanes = 1;
        on.prefer.untangle_in_butterflies = random() % 2 == 0;
        if (seed % 7 < 2) { // Few rows here would otherwise be cut into columns of two stages.
            on.prefer.max_radix = 4;
            on.prefer.max_transform_bytes = 1024;
        }
        for (char const* sign : {", packed\n", "on mirrored columns\n", "untangling",
                                 "packed, in paired", "columns, in paired"}) {
            seen[concat(sign, seed % 2)] += passes_of(cfg, on).find(sign) != std::string::npos;
        }
        std::string const fault = testing::simulate(
            cfg, on, seed % 5 == 0 ? testing::kernel_form::ptx : testing::kernel_form::ir);
        INFO("seed " << seed << ": " << fault);
        REQUIRE(fault.empty());
    }
    for (auto const& [route, count] : seen) {
        INFO(route);
        CHECK((count > 0 || testing::seed_step > 1));
    }
}

TEST_CASE("two passes can share an axis, of any transform and on any target") {
    std::map<transform_type, int> seen;
    for (unsigned seed = 0; seed < 150; seed += testing::seed_step) {
        std::mt19937_64 random(seed);
        configuration cfg = testing::random_configuration(random, 1500);
        while (cfg.dim < 2) {
            cfg = testing::random_configuration(random, 1500);
        }
        target on = testing::random_target(random, cfg);
        on.prefer.first_pass_bytes = cfg.shape[1] * complex_bytes(cfg.fp) * (2 + random() % 12);
        seen[cfg.type] += shares_an_axis(make_schedule(to_problem(cfg), on));
        bool const as_ptx = seed % 5 == 0 && on.prefer.lanes == 1;
        std::string const fault = testing::simulate(
            cfg, on, as_ptx ? testing::kernel_form::ptx : testing::kernel_form::ir);
        INFO("seed " << seed << ": " << fault);
        REQUIRE(fault.empty());
    }
    for (auto const& [type, count] : seen) {
        CHECK((count > 5 || testing::seed_step > 1));
    }
}

TEST_CASE("groups that share a long chirp may take the batch in any order") {
    for (char const* descriptor : {"scfo263*5", "srbi3.263*2", "srfo263"}) {
        configuration const cfg = parse_fft_descriptor(descriptor);
        target on = {{{64, {8}, 2048, device_type::gpu, 1024}}, cfg.fp, {}};
        schedule const planned = make_schedule(to_problem(cfg), on);
        CHECK(std::ranges::any_of(planned.kernels(),
                                  [](kernel const* k) { return k->passes.front().walks_k_first; }));
        CHECK(testing::simulate(cfg, on).empty());
        CHECK(testing::simulate(cfg, on, testing::kernel_form::ptx).empty());
    }
}

TEST_CASE("rows that begin inside a sector have their tiles and their tasks skewed") {
    for (char const* descriptor : {"srfo8192*5", "drfo8192*3", "scfo4096*5i1,1,4096o1,1,4099"}) {
        configuration const cfg = parse_fft_descriptor(descriptor);
        target on = {{{64, {8}, 8192, device_type::gpu}}, cfg.fp, {}};
        on.prefer.skews_stores = true;
        on.batches = {cfg.shape[2], cfg.shape[2]};
        schedule const planned = make_schedule(to_problem(cfg), on);
        std::optional<skew> const& first = planned.kernels().front()->passes.front().skew;
        std::optional<skew> const& last = planned.kernels().back()->passes.back().skew;
        INFO(passes_of(cfg, on));
        CHECK((first && !first->dimension));
        CHECK((last && last->dimension));
        CHECK(testing::simulate(cfg, on).empty());
        CHECK(testing::simulate(cfg, on, testing::kernel_form::ptx).empty());
    }
}

TEST_CASE("joined passes turn the butterflies of short runs onto lines or sectors") {
    for (char const* descriptor : {"srfo4096*5", "drfo2048*3", "srfo1152*4"}) {
        configuration const cfg = parse_fft_descriptor(descriptor);
        target on = {{{64, {32}, 8192, device_type::gpu, 1 << 20}}, cfg.fp, {}};
        on.prefer.skews_stores = true;
        on.prefer.last_factor = cfg.shape[1] % 9 == 0 ? 6 : 16;
        on.prefer.max_transform_bytes = 2048;
        on.prefer.direct_store_bytes = on.prefer.lag_bytes = 0;
        schedule const planned = make_schedule(to_problem(cfg), on);
        std::optional<skew> const& first = planned.kernels().front()->passes.front().skew;
        INFO(passes_of(cfg, on));
        CHECK((first && first->turned_run != 0));
        CHECK(testing::simulate(cfg, on).empty());
        CHECK(testing::simulate(cfg, on, testing::kernel_form::ptx).empty());
    }
}

TEST_CASE("a class that holds a single row has no use for a skew") {
    auto const is_skewed = [](char const* descriptor) {
        problem const p = parse_problem(descriptor);
        schedule const planned = make_schedule(p, testing::default_target(p, hopper));
        return planned.kernels().front()->passes.front().skew.has_value();
    };
    CHECK(is_skewed("srfo8388608*9"));
    CHECK(!is_skewed("srfo8388608"));
}

TEST_CASE("joined doubles that fill a compute unit take larger butterflies") {
    CHECK_THAT(passes_of("dcfo921600*28"), ContainsSubstring("900 = 30*30"));
    CHECK_THAT(passes_of("dcfo262144*99"), !ContainsSubstring("32*"));
}

TEST_CASE("a prime butterfly has no more constants than its roots have parts") {
    configuration const cfg = parse_fft_descriptor("dcfo31*1000000");
    blueprint const planned(to_problem(cfg), testing::default_target(cfg, hopper));
    CHECK(std::ranges::count_if(planned.code_of(*planned.schedule.kernels()[0]).nodes,
                                [](ir::node const& n) {
                                    return n.what == ir::op::constant && n.type == ir::type::real;
                                }) <= 30);
}

TEST_CASE("packed reals need no scratch out of place") {
    for (char const* descriptor : {"srfo1048576*9", "drbo1048576*9", "srbo1024x1024*99"}) {
        CHECK_THAT(passes_of(descriptor), ContainsSubstring(" 0 bytes of scratch"));
    }
}

TEST_CASE("one launch can hold any number of passes") {
    for (char const* descriptor : {"scfo48x48x48", "dcbi263*3", "srfo4000*2"}) {
        check_algorithm(parse_fft_descriptor(descriptor), "pass 3, in the same launch", 512, 5);
    }
}

TEST_CASE("a group that waits polls without acquiring, and acquires once it may go on") {
    configuration const cfg = parse_fft_descriptor("srbo65536*1000");
    blueprint const planned(to_problem(cfg), testing::default_target(cfg, hopper));
    ir::function const joined = planned.code_of(*planned.schedule.kernels()[0]);
    for (dialect const* const language :
         {&dialect_for_cuda(90), &cuda_dialect(), &opencl_dialect()}) {
        std::string const code = language->print({joined});
        std::size_t const poll = code.find("ld.", code.find("trap"));
        REQUIRE(poll != std::string::npos);
        CHECK(code.substr(poll).starts_with("ld.relaxed"));
        CHECK(code.substr(code.find("ld.", poll + 1)).starts_with("ld.acquire"));
    }
}

TEST_CASE("a CPU's lanes are scaled as they are loaded, and not among the butterflies") {
    configuration const cfg = parse_fft_descriptor("scfo64x64*2048");
    blueprint const planned(to_problem(cfg),
                            testing::default_target(cfg, {4096, {8}, 524288, device_type::cpu}));
    std::string const code =
        opencl_dialect().print({planned.code_of(*planned.schedule.kernels()[0])});
    CHECK(code.rfind("fftrig_scale") < code.find("*(tables"));
}

TEST_CASE("bins that must be real have an imaginary part of exactly 0") {
    for (char const* descriptor :
         {"srfo2018*2", "drfo1009*2", "srfo30*9", "srfo4x263", "srfo6x53*2"}) {
        for (u64 const local_bytes : {512, 65536}) {
            check_algorithm(descriptor, "pass 1", local_bytes);
        }
    }
}

TEST_CASE("a name is a hash of the code that a printer reads, and of nothing else") {
    configuration const cfg = parse_fft_descriptor("scfo1024*99");
    blueprint const planned(to_problem(cfg), testing::default_target(cfg, hopper));
    ir::function const f = planned.code_of(*planned.schedule.kernels()[0]);
    std::mt19937_64 random(4);
    std::array<int, 2> outcomes = {};
    for (int i = 0; i < 300; ++i) {
        ir::function edited = f;
        if (i % 10 == 0) {
            edited.nodes.push_back(f.nodes[random() % f.nodes.size()]);
        } else if (i % 10 == 1) {
            ++edited.body[random() % f.body.size()].at.offset;
        } else if (ir::node& n = edited.nodes[random() % f.nodes.size()]; n.what == ir::op::add) {
            n.what = ir::op::subtract;
        }
        bool const prints_alike = opencl_dialect().print({edited}) == opencl_dialect().print({f});
        bool const is_barrier = i % 10 == 1 && prints_alike; // Its address is never set.
        REQUIRE((is_barrier || prints_alike == (code_hash(edited) == code_hash(f))));
        ++outcomes.at(prints_alike ? 1 : 0);
    }
    CHECK(std::ranges::min(outcomes) > 30);
}

TEST_CASE("vector lanes keep their place when bins are mirrored") {
    configuration const cfg = parse_fft_descriptor("drbo20.34*2i1,46,23o68,2,1360");
    device_info const processor = {24, {8}, 65536, device_type::cpu};
    CHECK(testing::simulate(cfg, testing::default_target(cfg, processor)).empty());
}

TEST_CASE("a transform that fits on the chip takes no scratch, and a large batch one pass") {
    for (std::string const shape : {"scfo16384", "dcfi4099", "srfi128x128", "scfo67x67",
                                    "dcbo24x24x24", "srbi16.64", "scfo1x64x1", "scfi24576"}) {
        CHECK_THAT(passes_of((shape + "*999999").c_str()),
                   ContainsSubstring("1 pass, 0 bytes of scratch"));
        for (char const* batch : {"", "*9", "*99", "*999"}) {
            CHECK_THAT(passes_of((shape + batch).c_str()),
                       ContainsSubstring(" 0 bytes of scratch"));
        }
    }
}

TEST_CASE("a strip too wide for the cache is narrowed, not given up") {
    CHECK_THAT(passes_of("scfo4096.4096"), ContainsSubstring("in the same launch"));
    configuration const image = parse_fft_descriptor("scfo4096x4096");
    target whole_axes = testing::default_target(image, hopper);
    whole_axes.pinned.emplace_back(&preferences::first_pass_bytes);
    CHECK_THAT(passes_of(image, whole_axes), ContainsSubstring("in the same launch"));
}

TEST_CASE("only kernels that wait for memory are held to the groups that saturate it") {
    auto const resident_groups = [](char const* descriptor, u64 saturating_bytes) {
        configuration const cfg = parse_fft_descriptor(descriptor);
        target on = testing::default_target(cfg, hopper);
        on.device.saturating_bytes = saturating_bytes;
        on.prefer.searches = false;
        kernel const k = *make_schedule(to_problem(cfg), on).kernels()[0];
        bool const is_held = k.launched_local_bytes > k.local_elements * complex_bytes(cfg.fp);
        return is_held ? on.device.groups_with(k.launched_local_bytes) : 0;
    };
    CHECK(resident_groups("scfo1024*99", 48000) == 6);
    CHECK(resident_groups("dcfo1024*99", 48000) == 3);
    CHECK(resident_groups("dcfo1024*99", 69000) == 5);
    CHECK(resident_groups("scfo1024*99", 0) == 0);
    for (char const* busy : {"dcfo1009*99", "srfo4096*99", "scfo32x64*99", "scfo65536*999"}) {
        CHECK(resident_groups(busy, 48000) == 0);
    }
}

TEST_CASE("axes of length 1 cost no pass") {
    CHECK_THAT(passes_of("drbo1048576x1x1"), ContainsSubstring("2 passes"));
}

TEST_CASE("scratch is at most the larger side or two padded transforms") {
    std::mt19937_64 random(3);
    for (unsigned i = 0; i < 600; i += testing::seed_step) {
        configuration const cfg = testing::random_configuration(random, u64{1} << 22);

        schedule const planned =
            make_schedule(to_problem(cfg), testing::random_target(random, cfg));
        u64 padded = complex_bytes(cfg.fp) * points_per_transform(cfg);
        for (table const& t : planned.chirps.entries()) {
            padded = t.what != table::kind::chirp ? padded / t.order * t.columns : padded;
        }
        std::map<u64, u64> resampled;
        for (kernel const* const k : planned.kernels()) {
            if (operation::resample const* const by = k->passes.front().resampling()) {
                resampled[by->shape.length()] = by->shape.plain_length();
            }
        }
        for (auto const& [length, fine_length] : resampled) {
            padded = padded / length * (fine_length * 3 / 4);
        }
        auto const bytes = [](side_layout const& side) { return side.size() * side.element_size; };
        u64 const larger_side = std::max(bytes(input_layout(cfg)), bytes(output_layout(cfg)));
        // The exception that docs/library.md gives.
        bool const parks_all = planned.walks.back().parked_per_k > 0 && cfg.shape[cfg.dim + 1] == 1;
        INFO(cfg);
        REQUIRE((!parks_all || (cfg.callbacks && may_run_in_place(to_problem(cfg)))));
        REQUIRE(planned.scratch_bytes(cfg.shape[cfg.dim + 1]) <=
                (parks_all ? larger_side + std::max(larger_side / 4, padded)
                           : std::max(larger_side, 2 * padded)));
    }
}

TEST_CASE("kernel names follow all that changes the code, and of the batch count only its class") {
    CHECK(names_of(parse_fft_descriptor("scfo64")) == names_of(parse_fft_descriptor("scfo64*64")));
    CHECK(names_of(parse_fft_descriptor("scfo64")) != names_of(parse_fft_descriptor("scfo64*65")));
    for (std::string const shape : {"scfo64", "drfi100x60", "scfo65536", "dcfi3.100003"}) {
        configuration const cfg = parse_fft_descriptor(shape + "*99999");
        CHECK(names_of(cfg) == names_of(parse_fft_descriptor(shape + "*777777")));
        configuration scaled = cfg;
        scaled.scale = 3;
        CHECK(names_of(cfg) == names_of(scaled));
    }
    CHECK(names_of(parse_fft_descriptor("scfo64")) != names_of(parse_fft_descriptor("scbo64")));
    CHECK(names_of(parse_fft_descriptor("scfo64")) !=
          names_of(parse_fft_descriptor("scfo64i1,2,128")));
}

TEST_CASE("lengths far beyond the chip can be planned") {
    CHECK_THAT(passes_of("scfo134217728"), ContainsSubstring("3 passes, 0 bytes of scratch"));
    configuration const prime = parse_fft_descriptor("drfi134217689");
    target on = testing::default_target(prime, hopper);
    CHECK_THAT(passes_of(prime, on), ContainsSubstring("resampling"));
    on.prefer.allow_resampling = false;
    CHECK_THAT(passes_of(prime, on), ContainsSubstring("Bluestein chirp"));
}
