// Rows with a large prime factor, taken to a smooth length.

#include "algorithms/fine_digits.hpp"
#include "runtime/blueprint.hpp"
#include "tests/random_problems.hpp"
#include "tests/simulation.hpp"

#include <catch_compat.hpp>

#include <algorithm>

namespace fftrig {
namespace {

bool resamples(schedule const& planned) {
    return std::ranges::any_of(planned.kernels(), [](kernel const* k) {
        return k->passes.front().resampling() != nullptr;
    });
}

schedule schedule_on_hopper(char const* descriptor) {
    problem const p = parse_problem(descriptor);
    return make_schedule(p, testing::default_target(p, testing::hopper));
}

/// Draws until `count` problems are resampled on a chip too small for them, and simulates those.
template <typename Draw>
void check_resampled(unsigned count, u64 local_bytes, Draw const& draw) {
    unsigned found = 0;
    for (unsigned seed = 0; seed < 100 * count && found < count; ++seed) {
        std::mt19937_64 random(seed);
        problem const p = draw(random);
        target on = testing::random_target(random, p);
        on.device.local_memory_size = std::min<u64>(on.device.local_memory_size, local_bytes);
        on.prefer.allow_resampling = true;
        on.prefer.max_direct_prime = 13;
        if (!resamples(make_schedule(p, on))) {
            continue;
        }
        found += testing::seed_step;
        bool const as_ptx = seed % 3 == 0 && on.prefer.lanes == 1;
        std::string const fault =
            testing::simulate(p, on, as_ptx ? testing::kernel_form::ptx : testing::kernel_form::ir);
        INFO("seed " << seed << ": " << fault);
        REQUIRE(fault.empty());
    }
    CHECK(found >= count);
}

} // namespace

TEST_CASE("resampled rows are right in any layout, on any target") {
    check_resampled(90, 1024, [](std::mt19937_64& random) {
        return to_problem(testing::random_configuration(random, 1000));
    });
}

TEST_CASE("resampled rows are right in any combination of kinds") {
    check_resampled(48, 1024,
                    [](std::mt19937_64& random) { return testing::random_problem(random, 600); });
}

TEST_CASE("rows are right where one tile resamples and transforms them") {
    for (char const* descriptor :
         {"scbi2039*3", "srfo947*5", "srbo947*5", "srfi2.2039*2", "srbi3.1033", "srbo6117*2",
          "scfo2.2039", "srfo2038*3", "srbi2038*3", "drfo2039*2", "drbi2039*2"}) {
        problem const p = parse_problem(descriptor);
        target const on = testing::default_target(p, testing::hopper);
        schedule const planned = make_schedule(p, on);
        INFO(descriptor);
        CHECK(resamples(planned));
        CHECK(planned.scratch_bytes(1) == 0);
        CHECK(testing::simulate(p, on, testing::kernel_form::ptx).empty());
    }
}

TEST_CASE("rows that share their weights are right, and so is one that is left over") {
    for (char const* descriptor :
         {"drfo20011*5", "drbi20014*5", "dcfo10007*5", "srfo947*7", "srbo2038*5"}) {
        problem const p = parse_problem(descriptor);
        target const on = default_target(p, work_class::large, {testing::hopper});
        INFO(descriptor);
        CHECK(make_schedule(p, on).kernels().front()->passes.front().stages.front().rows > 1);
        CHECK(testing::simulate(p, on, testing::kernel_form::ptx).empty());
    }
}

TEST_CASE("a chunk of the batch holds whole pairs of rows, within the limit on scratch") {
    schedule const planned = schedule_on_hopper("drfo3000017*99");
    for (u64 batch_count = 4; batch_count < 99; ++batch_count) {
        INFO(batch_count);
        CHECK(planned.k_chunk(planned.walks.at(0), batch_count) % 2 == 0);
        CHECK(planned.scratch_bytes(batch_count) <=
              16 * std::max(planned.slab * batch_count, planned.least_scratch_limit));
    }
}

TEST_CASE("a fine length is smooth and little longer than it must be, and fills its tiles") {
    std::mt19937_64 random(1);
    for (int i = 0; i < 2000; ++i) {
        u64 const octave = u64{1} << (14 + random() % 17);
        u64 const least = octave + random() % octave;
        std::vector<u64> const cut =
            fine_digits(least, i % 2 == 0 ? precision::f32 : precision::f64,
                        static_cast<window::use>(i % 3), 1 + random() % 8);
        INFO(least);
        REQUIRE(product(cut) >= least);
        REQUIRE(product(cut) <= least + least / 7);
        REQUIRE(prime_factors(product(cut)).back() <= 7);
        REQUIRE(cut.back() % 16 == 0);
    }
}

TEST_CASE("a few rows are spread over many groups, even if one could hold a resampled row") {
    for (char const* descriptor : {"srfo15013", "srbo28031*2", "drfo9973"}) {
        CHECK(schedule_on_hopper(descriptor).kernels().size() > 1);
    }
}

TEST_CASE("only rows whose convolution would be long are resampled") {
    for (char const* descriptor :
         {"srfo100003", "srbi200006*500", "drfo3.100003*9", "scfo100003", "srfo10007*500",
          "drfo448764*149", "srbo90105*999", "scfi2757704*24", "dcfo70001*99"}) {
        CHECK(resamples(schedule_on_hopper(descriptor)));
    }
    for (char const* descriptor : {"scfo719*500", "scfo8191*500", "dcfo4099*500", "srfo100000",
                                   "drbo106900*9", "scfo2156400*9"}) {
        CHECK(!resamples(schedule_on_hopper(descriptor)));
    }
}

TEST_CASE("interleaved rows that fit the chip need no scratch, however narrow their tiles") {
    for (char const* descriptor : {"srfo2.10007*200", "srbo16.10007*200", "srfo64.13997*200"}) {
        CHECK(schedule_on_hopper(descriptor).scratch_bytes(200) == 0);
    }
}

TEST_CASE("a tile takes many interleaved rows, and two columns of them") {
    for (char const* descriptor : {"srfo56.25321*94", "srbo27.55787*89", "dcfi21.59062*27",
                                   "drfo13.52579*98", "scfo12x100003*20"}) {
        schedule const planned = schedule_on_hopper(descriptor);
        tiled_pass const& first = planned.kernels().front()->passes.front();
        std::vector<std::size_t> const order = by_rising_stride(first, side::in);
        INFO(descriptor);
        REQUIRE(first.resamples_interleaved_rows());
        CHECK(first.block(order[0]) >= 8);
        CHECK(first.block(order[1]) >= 2);
    }
}

TEST_CASE("interleaved rows are right in the tiles of a large batch") {
    for (char const* descriptor :
         {"drfo17.7001*3", "drbi19.7001*3", "dcfo3.7001*3", "srbo43.15013*3", "scfi5.15013*3"}) {
        problem const p = parse_problem(descriptor);
        target on = default_target(p, work_class::large, {testing::hopper});
        on.batches.first = 3;
        on.device.local_memory_size = 96 << 10;
        INFO(descriptor);
        CHECK(make_schedule(p, on).kernels().front()->passes.front().resamples_interleaved_rows());
        CHECK(testing::simulate(p, on, testing::kernel_form::ir).empty());
    }
}

TEST_CASE("from three k on, long interleaved rows are taken all at once, within the limit") {
    for (char const* descriptor : {"dcfo13.313268*3", "drbi34.99137*3", "drfo6.694972*16"}) {
        problem const p = parse_problem(descriptor);
        schedule const planned = schedule_on_hopper(descriptor);
        INFO(descriptor);
        CHECK(planned.walks.at(0).phases.size() == 1);
        CHECK(planned.walks.at(0).phases.at(0).m_chunk == p.axes.front().length);
        CHECK(planned.scratch_bytes(3) <= 16 * planned.slab * 3);
    }
    schedule const of_two = schedule_on_hopper("dcfo13.313268*2");
    CHECK(of_two.scratch_bytes(1) <= 16 * of_two.slab);
}

TEST_CASE("columns are not resampled on the chip where a convolution is faster") {
    for (char const* descriptor : {"scfo512x2039*16", "scfo172.13084*14", "srbo72.19165*48"}) {
        CHECK(!resamples(schedule_on_hopper(descriptor)));
    }
}

TEST_CASE("resampling one axis on the chip costs the others no copy") {
    schedule const planned = schedule_on_hopper("drbi3.2399x2*500");
    CHECK(resamples(planned));
    CHECK(planned.scratch_bytes(500) == 0);
}

TEST_CASE("a resampled row takes less scratch than Bluestein's convolution") {
    for (char const* descriptor : {"srfo1000003", "srbi1000003", "drfo1000003"}) {
        problem const p = parse_problem(descriptor);
        target on = testing::default_target(p, testing::hopper);
        u64 const bytes = make_schedule(p, on).scratch_bytes(1);
        on.prefer.allow_resampling = false;
        CHECK(bytes < make_schedule(p, on).scratch_bytes(1));
    }
}

} // namespace fftrig
