#include "fftrig/layout.hpp"
#include "fftrig/parser.hpp"
#include "planner/schedule.hpp"
#include "planner/tiling.hpp"
#include "runtime/residency.hpp"
#include "tests/simulation.hpp"

#include <catch_compat.hpp>

using namespace fftrig;
using testing::hopper;

namespace {

std::vector<std::string> names_of(configuration const& cfg) {
    std::vector<std::string> names;
    for (phase const& p : make_schedule(cfg, hopper).phases) {
        for (step const& s : p.steps) {
            names.push_back(kernel_name(s.kernel));
        }
    }
    return names;
}

std::string passes_of(char const* descriptor) {
    return describe(make_schedule(parse_fft_descriptor(descriptor), hopper));
}

/// Simulates the transform on a device so small that it takes the algorithm that `sign` names.
void check_algorithm(configuration const& cfg, char const* sign, u64 local_bytes) {
    device_info const device = {64, {8}, local_bytes, device_type::gpu, 1 << 20};
    target on = {device, cfg.fp, {}};
    on.prefer.lag_bytes = 0;
    CHECK_THAT(describe(make_schedule(cfg, on)), ContainsSubstring(sign));
    CHECK(testing::simulate(cfg, on).empty());
}

void check_algorithm(char const* descriptor, char const* sign, u64 local_bytes) {
    check_algorithm(parse_fft_descriptor(descriptor), sign, local_bytes);
}

} // namespace

TEST_CASE("any transform is right on any device, with any tuning") {
    for (unsigned seed = 0; seed < 300; ++seed) {
        std::mt19937_64 random(seed);
        configuration const cfg = testing::random_configuration(random, 1000);
        std::string const fault = testing::simulate(cfg, testing::random_target(random, cfg));
        INFO("seed " << seed << ": " << fault);
        REQUIRE(fault.empty());
    }
}

TEST_CASE("the PTX of any transform is right") {
    for (unsigned seed = 1000; seed < 1100; ++seed) {
        std::mt19937_64 random(seed);
        configuration const cfg = testing::random_configuration(random, 600);
        target on = testing::random_target(random, cfg);
        on.prefer.lanes = 1;
        std::string const fault = testing::simulate(cfg, on, testing::form::ptx);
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

TEST_CASE("vector lanes keep their place when bins are mirrored") {
    configuration const cfg = parse_fft_descriptor("drbo20.34*2i1,46,23o68,2,1360");
    device_info const processor = {24, {8}, 65536, device_type::cpu};
    CHECK(testing::simulate(cfg, {processor, cfg.fp, default_preferences(cfg, processor)}).empty());
}

TEST_CASE("a transform that fits on the chip takes one pass and no scratch") {
    for (char const* descriptor : {"scfo16384", "dcfi4099", "srfi128x128", "scfo67x67",
                                   "dcbo24x24x24", "srbi16.64*9", "scfo1x64x1"}) {
        CHECK_THAT(passes_of(descriptor), ContainsSubstring("1 pass, 0 bytes of scratch"));
    }
}

TEST_CASE("a strip too wide for the cache is narrowed, not given up") {
    CHECK_THAT(passes_of("scfo4096x4096"), ContainsSubstring("in the same launch"));
}

TEST_CASE("only kernels that wait for memory are held to the groups that saturate it") {
    auto const resident_groups = [](char const* descriptor, u64 saturating_bytes) {
        kernel const k =
            make_schedule(parse_fft_descriptor(descriptor), hopper).phases[0].steps[0].kernel;
        u64 const bytes = launched_local_bytes(k, {hopper, 90, 0, 0, 0, true, saturating_bytes});
        return bytes == k.local_bytes() ? 0 : groups_in_local_memory(bytes, hopper);
    };
    CHECK(resident_groups("scfo1024*99", 48000) == 6);
    CHECK(resident_groups("dcfo1024*99", 48000) == 3);
    CHECK(resident_groups("dcfo1024*99", 69000) == 5);
    CHECK(resident_groups("scfo1024*99", 0) == 0);
    for (char const* busy : {"dcfo1009*99", "srfo4096*99", "scfo32x64*99", "scfo65536"}) {
        CHECK(resident_groups(busy, 48000) == 0);
    }
}

TEST_CASE("axes of length 1 cost no pass") {
    CHECK_THAT(passes_of("drbo1048576x1x1"), ContainsSubstring("2 passes"));
}

TEST_CASE("scratch is at most the larger side or two padded transforms") {
    std::mt19937_64 random(3);
    for (int i = 0; i < 600; ++i) {
        configuration const cfg = testing::random_configuration(random, u64{1} << 22);

        schedule const planned = make_schedule(cfg, testing::random_target(random, cfg));
        u64 padded = complex_bytes(cfg.fp) * points_per_transform(cfg);
        for (table const& t : planned.chirps.entries()) {
            padded = t.what == table::kind::chirp_response ? padded / t.order * t.columns : padded;
        }
        auto const bytes = [](side_layout const& side) { return side.size() * side.element_size; };
        u64 const larger_side = std::max(bytes(input_layout(cfg)), bytes(output_layout(cfg)));
        // The exception that docs/library.md gives.
        bool const parks_all = planned.phases.back().continues && cfg.shape[cfg.dim + 1] == 1;
        INFO(cfg);
        REQUIRE((!parks_all || (cfg.callbacks && may_run_in_place(cfg))));
        REQUIRE(planned.scratch_bytes() <= (parks_all
                                                ? larger_side + std::max(larger_side / 4, padded)
                                                : std::max(larger_side, 2 * padded)));
    }
}

TEST_CASE("kernel names follow all that changes the code, and of the batch count only its class") {
    CHECK(names_of(parse_fft_descriptor("scfo64")) == names_of(parse_fft_descriptor("scfo64*64")));
    CHECK(names_of(parse_fft_descriptor("scfo64")) != names_of(parse_fft_descriptor("scfo64*65")));
    for (std::string const shape : {"scfo64", "drfi100x60", "scfo65536", "dcfi3.100003"}) {
        configuration const cfg = parse_fft_descriptor(shape + "*77");
        CHECK(names_of(cfg) == names_of(parse_fft_descriptor(shape + "*777")));
        configuration scaled = cfg;
        scaled.scale = 3;
        CHECK(names_of(cfg) != names_of(scaled));
    }
    CHECK(names_of(parse_fft_descriptor("scfo64")) != names_of(parse_fft_descriptor("scbo64")));
    CHECK(names_of(parse_fft_descriptor("scfo64")) !=
          names_of(parse_fft_descriptor("scfo64i1,2,128")));
}

TEST_CASE("lengths far beyond the chip can be planned") {
    CHECK_THAT(passes_of("scfo134217728"), ContainsSubstring("3 passes, 0 bytes of scratch"));
    CHECK_THAT(passes_of("drfi134217689"), ContainsSubstring("Bluestein chirp"));
}
