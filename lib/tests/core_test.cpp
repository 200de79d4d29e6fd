#include "core/overlap.hpp"
#include "core/roots.hpp"
#include "fftrig/bad_configuration.hpp"
#include "fftrig/layout.hpp"
#include "fftrig/parser.hpp"
#include "tests/random_problems.hpp"
#include "tests/simulation.hpp"

#include <catch_compat.hpp>

#include <numbers>
#include <set>

using namespace fftrig;

TEST_CASE("a descriptor prints as it was written") {
    for (char const* text :
         {"srfi5", "dcbi4.5", "drbo4.5x6*7", "scfo16*32i1,1,20o1,2,32", "scfo8*0"}) {
        CHECK(parse_fft_descriptor(text).to_string() == text);
    }
    CHECK(parse_fft_descriptor("SCFO1.8*1i1,1,8").to_string() == "scfo8");
}

TEST_CASE("any configuration survives printing and parsing") {
    std::mt19937_64 random(1);
    for (int i = 0; i < 500; ++i) {
        configuration const cfg = testing::random_configuration(random, 100000);
        configuration const again = parse_fft_descriptor(cfg.to_string());
        REQUIRE(std::tie(again.dim, again.shape, again.fp, again.dir, again.type, again.istride,
                         again.ostride) ==
                std::tie(cfg.dim, cfg.shape, cfg.fp, cfg.dir, cfg.type, cfg.istride, cfg.ostride));
    }
}

TEST_CASE("a bad descriptor is refused at its fault") {
    CHECK_THROWS_WITH(parse_fft_descriptor("scfo64*"),
                      ContainsSubstring("ends where a batch count"));
    CHECK_THROWS_WITH(parse_fft_descriptor("scxo64"), ContainsSubstring("'x' at column 3"));
    CHECK_THROWS_WITH(parse_fft_descriptor("scfo2x2x2x2"), ContainsSubstring("cannot hold"));
    CHECK_THROWS_WITH(parse_fft_descriptor("scfo8i1,1"), ContainsSubstring("stride 3 of 3"));
    CHECK_THROWS_WITH(parse_fft_descriptor("scfo-8"), ContainsSubstring("a length"));
    CHECK_THROWS_WITH(parse_fft_descriptor("scfo99999999999999999999"), ContainsSubstring("2^64"));
    CHECK_THROWS_WITH(parse_fft_descriptor("scfo8\x1b"), ContainsSubstring("\\x1b"));
}

TEST_CASE("default strides pad real rows only in place") {
    configuration cfg = {1, {3, 8, 2}, precision::f32, direction::forward, transform_type::r2c};
    CHECK(cfg.istride == tensor_extents{1, 3, 30});
    CHECK(cfg.ostride == tensor_extents{1, 3, 15});
    CHECK(strides_allow_in_place(cfg));
    cfg.set_strides_default(false);
    CHECK(cfg.istride == tensor_extents{1, 3, 24});
    CHECK_FALSE(strides_allow_in_place(cfg));
}

TEST_CASE("a device's text form reads back") {
    for (char const* text :
         {"{1024, {16, 32}, 131072, gpu}", "{1, {}, 0, cpu}", "{8, {8}, 64, gpu, 4096}"}) {
        CHECK(parse_device_info(text).to_string() == text);
    }
    CHECK(parse_device_info(" {8,{2,4},64} ") == device_info{8, {2, 4}, 64});
    CHECK_THROWS_WITH(parse_device_info("{8, {2}, 64, tpu}"), ContainsSubstring("column 14"));
}

TEST_CASE("an invalid configuration is refused with the cause") {
    auto const check = [](char const* text) { validate(parse_fft_descriptor(text)); };
    CHECK_THROWS_WITH(check("scfo4x0"), ContainsSubstring("N2 is 0"));
    CHECK_THROWS_WITH(check("scfo4294967296x4294967296"), ContainsSubstring("overflows"));
    CHECK_THROWS_WITH(check("scfo8*2o1,1,7"), ContainsSubstring("overlap"));
    CHECK_THROWS_WITH(check("scfi8*2o1,1,9"), ContainsSubstring("equal"));
    CHECK_THROWS_WITH(check("srfi8*2i1,1,8"), ContainsSubstring("padded real layout"));
    CHECK_THROWS_AS(validate({4, {1, 2, 2, 2, 2}, precision::f32}), bad_configuration);
    CHECK_THROWS_AS(
        validate({1, {1, 8, 1}, precision::f32, direction::forward, transform_type::c2r}),
        bad_configuration);
    CHECK_NOTHROW(check("scfo3*2o1,2,3")); // Entangled, but apart.
}

TEST_CASE("the searches for overlap agree with listing every address") {
    std::mt19937_64 random(2);
    auto const draw = [&] {
        storage data{std::vector<stored_axis>(1 + random() % 5), {scalar::f32, random() % 2 == 0}};
        for (stored_axis& a : data.axes) {
            a = {1 + random() % 3, static_cast<std::int64_t>(random() % 40)};
        }
        return data;
    };
    auto const reals_of = [](storage const& data, std::int64_t first) {
        std::multiset<std::int64_t> reals = {first, first + (data.element.is_real ? 0 : 1)};
        reals = data.element.is_real ? std::multiset{first} : reals;
        for (auto const [extent, stride] : data.axes) {
            for (std::int64_t const real : std::multiset(reals)) {
                for (std::int64_t i = 1; std::cmp_less(i, extent); ++i) {
                    reals.insert(real + i * stride * (data.element.is_real ? 1 : 2));
                }
            }
        }
        return reals;
    };
    for (int i = 0; i < 3000; ++i) {
        storage const a = draw();
        storage const b = draw();
        auto const distance = static_cast<std::int64_t>(random() % 101) - 50;
        auto const of_a = reals_of(a, 0);
        REQUIRE((find_overlap(a) == overlap::none) ==
                (std::ranges::adjacent_find(of_a) == of_a.end()));
        bool const meet = std::ranges::any_of(reals_of(b, distance),
                                              [&](auto real) { return of_a.contains(real); });
        REQUIRE(find_overlap(a, b, 4 * distance) == (meet ? overlap::found : overlap::none));
    }
}

TEST_CASE("roots of unity are exact on the axes and accurate elsewhere") {
    CHECK(unit_root(3, 12) == wide_complex(0, 1));
    CHECK(unit_root(6, 12) == wide_complex(-1, 0));
    CHECK(unit_root(1, 8).real() == unit_root(1, 8).imag());
    constexpr std::uint64_t order = 10007;
    root_powers const root(order, -1);
    for (std::uint64_t k = 0; k < order; k += 13) {
        long double const angle = -2 * std::numbers::pi_v<long double> * k / order;
        REQUIRE(std::abs(root(k) - std::polar(1.0L, angle)) < 2e-18L);
    }
}
