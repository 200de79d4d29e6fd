#include "algorithms/schedule.hpp"
#include "core/text.hpp"
#include "fftrig/parser.hpp"
#include "planner/factoring.hpp"
#include "planner/stages.hpp"
#include "planner/tunable.hpp"
#include "tests/random_problems.hpp"
#include "tests/simulation.hpp"

#include <catch_compat.hpp>

using namespace fftrig;
using testing::hopper;

namespace {

schedule schedule_of(char const* descriptor, tuned_choices const& choices = {}) {
    configuration const cfg = parse_fft_descriptor(descriptor);
    return make_schedule(to_problem(cfg),
                         with_choices(testing::default_target(cfg, hopper), choices));
}

} // namespace

TEST_CASE("every batch count is in one listed class, whose typical batches are in it too") {
    std::mt19937_64 random(7);
    for (int i = 0; i < 300; ++i) {
        problem p = to_problem(testing::random_configuration(random, u64{1} << 24));
        std::vector<work_class> const classes = classes_of(p, hopper);
        p.axes.back().length = 1 + (random() >> (40 + random() % 24));
        work_class const work = class_of(p, hopper);
        batch_range const range = batches_of(p, work, hopper.type);
        INFO(descriptor_of(p));
        REQUIRE(std::ranges::count(classes, work) == 1);
        REQUIRE((range.first <= p.batch_count() && p.batch_count() <= range.last));
        for (u64 const typical : typical_batches(p, work, hopper.type)) {
            p.axes.back().length = typical;
            REQUIRE(class_of(p, hopper) == work);
        }
    }
}

TEST_CASE("a processor has one class") {
    device_info const processor = {24, {8}, 65536, device_type::cpu};
    CHECK(classes_of(to_problem(parse_fft_descriptor("scfo64")), processor) ==
          std::vector{work_class::large});
}

TEST_CASE("passes are joined for a large batch, and not for a small one") {
    CHECK(schedule_of("scfo256x256*999").kernels().front()->passes.size() == 2);
    CHECK(schedule_of("scfo256x256*9").kernels().front()->passes.size() == 1);
}

TEST_CASE("strips of columns are joined only if they end on sectors") {
    auto const kernels_on_whole_axes = [](char const* descriptor) {
        problem const p = parse_problem(descriptor);
        target on = default_target(p, class_of(p, hopper), {hopper});
        on.pinned.emplace_back(&preferences::first_pass_bytes);
        return make_schedule(p, on).kernels().size();
    };
    CHECK(kernels_on_whole_axes("scfo4096x4096") == 2);
    CHECK(kernels_on_whole_axes("srfo4096x4096") == 3);
    CHECK(schedule_of("scfo2048.4096").kernels().size() == 1);
    CHECK(schedule_of("scfo2049.4096").kernels().size() == 2);
}

TEST_CASE("rows take a share of long columns, unless that needs scratch") {
    schedule const image = schedule_of("srfo4096x4096");
    REQUIRE(image.kernels().size() == 2);
    CHECK(image.scratch_bytes(1) == 0);
    // Its rows of 2049 bins are merged, and so end on sectors.
    CHECK(image.kernels().back()->passes.front().dimensions.at(1).extent % (u64{4} * 2049) == 0);
    for (char const* descriptor : {"srfi192x192x192", "srbo256x256*256"}) {
        CHECK(schedule_of(descriptor).scratch_bytes(1) == 0);
    }
}

TEST_CASE("a few transforms are spread over many groups") {
    for (char const* descriptor : {"scfo512x512", "srfo96x96x96", "scfo24576", "drbo44100*4"}) {
        schedule const planned = schedule_of(descriptor);
        for (kernel const* const k : planned.kernels()) {
            INFO(descriptor);
            CHECK(k->grid().groups(to_problem(parse_fft_descriptor(descriptor)).batch_count()) >=
                  16);
        }
    }
}

TEST_CASE("a large batch is cut along K, so that its rows of M stay whole") {
    auto const chunks_of_m = [](char const* descriptor) {
        problem const p = to_problem(parse_fft_descriptor(descriptor));
        schedule const s = make_schedule(p, default_target(p, class_of(p, hopper), {hopper}));
        CHECK(s.scratch_bytes(p.batch_count()) <= storage_of(p, side::out).span_bytes());
        return 10 / s.walks.front().phases.front().m_chunk;
    };
    CHECK(chunks_of_m("drfo10.21751*308") == 1);
    CHECK(chunks_of_m("dcfo10.21751") > 1);
}

TEST_CASE("a large prime factor does not keep columns in a pass that holds too few of them") {
    for (char const* descriptor : {"scfo2048.3838*24", "scfo2048.2682*24", "scfo2048.3840*24"}) {
        INFO(descriptor);
        schedule const planned = schedule_of(descriptor);
        for (kernel const* const k : planned.kernels()) {
            CHECK(k->passes.front().dimensions.front().extent < 1000);
        }
    }
}

TEST_CASE("joined cosine transforms are not pushed into paired butterflies, which scatter") {
    problem const p = parse_problem("drfi192:dct2x192:dct2x192:dct2");
    schedule const planned = make_schedule(p, default_target(p, class_of(p, hopper), {hopper}));
    kernel const& first = *planned.kernels().front();
    REQUIRE(first.joins());
    CHECK(std::ranges::none_of(first.passes.front().stages, &stage::is_paired));
}

TEST_CASE("padding does not take the last of the first-level cache from joined passes") {
    machine const device{hopper};
    std::mt19937_64 random(3);
    int close_calls = 0;
    for (int i = 0; i < 60; ++i) {
        u64 const length = std::array{3, 5, 7, 9, 15, 21, 35, 45}[random() % 8]
                           << (12 + random() % 5);
        problem const p = parse_problem(concat(i % 2 == 0 ? "scfo" : "drfo", length, "*999"));
        schedule const planned = make_schedule(p, default_target(p, work_class::large, device));
        for (kernel const* const k : planned.kernels()) {
            u64 packed = 0;
            for (tiled_pass const& each : k->passes) {
                packed = std::max(packed, tile_slots(each.factors) * each.slot_bytes());
            }
            if (k->joins() && !device.starve_the_cache(k->resident_groups, packed + 1024)) {
                INFO(descriptor_of(p));
                CHECK(!device.starve_the_cache(k->resident_groups, k->launched_local_bytes));
                close_calls += device.starve_the_cache(k->resident_groups, packed * 9 / 8) ? 1 : 0;
            }
        }
    }
    CHECK(close_calls > 2);
}

TEST_CASE("a large batch takes wider segments from rows that lie pages apart") {
    auto const last_segment = [](char const* descriptor) {
        schedule const planned = schedule_of(descriptor, {{"searches", 0}});
        return segment_bytes(planned.kernels().back()->passes.back(), side::in);
    };
    CHECK(last_segment("scfo65536.200*9") == 256);
    CHECK(last_segment("scfo4096.200*144") == 128);
}

TEST_CASE("a large batch makes no further trip to memory for a small gain") {
    problem const p = parse_problem("scfo16777216*4");
    target on = default_target(p, work_class::large, {hopper});
    CHECK(make_schedule(p, on).kernels().size() == 2);
    on.least_gain_of_trip = 1;
    CHECK(make_schedule(p, on).kernels().size() == 3);
}

TEST_CASE("the search keeps what the tuner chose") {
    for (u64 const bytes : {32, 64, 256}) {
        schedule const planned = schedule_of("scfo512x512", {{"segment_bytes", bytes}});
        CHECK(planned.kernels().back()->chosen.segment_bytes == bytes);
    }
}

TEST_CASE("what the search chooses is right, in every class") {
    for (unsigned seed = 0; seed < 60; seed += testing::seed_step) {
        std::mt19937_64 random(seed);
        configuration const cfg = testing::random_configuration(random, 6000);
        problem const p = to_problem(cfg);
        std::vector<work_class> const classes = classes_of(p, hopper);
        std::string const fault =
            testing::simulate(cfg, default_target(p, classes[seed % classes.size()], {hopper}));
        INFO("seed " << seed << ": " << fault);
        REQUIRE(fault.empty());
    }
}
