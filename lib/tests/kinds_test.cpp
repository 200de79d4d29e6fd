// Any axes, cosines and sines, storage types, padding and convolution, in the interpreters.

#include "core/problem.hpp"
#include "fftrig/bad_configuration.hpp"
#include "runtime/blueprint.hpp"
#include "tests/random_problems.hpp"
#include "tests/simulation.hpp"

#include <catch_compat.hpp>

#include <algorithm>
#include <set>

namespace fftrig {
namespace {

using testing::hopper;

blueprint on_hopper(std::string const& descriptor) {
    problem const p = parse_problem(descriptor);
    return {p, testing::default_target(p, hopper)};
}

void check_kinds(unsigned first_seed, unsigned count, testing::kernel_form form) {
    for (unsigned seed = first_seed; seed < first_seed + count; seed += testing::seed_step) {
        std::mt19937_64 random(seed);
        problem const p = testing::random_problem(random, 600);
        target on = testing::random_target(random, p);
        on.prefer.lanes = form == testing::kernel_form::ptx ? 1 : on.prefer.lanes;
        std::string const fault = testing::simulate(p, on, form);
        INFO("seed " << seed << ": " << fault);
        REQUIRE(fault.empty());
    }
}

} // namespace

TEST_CASE("any combination of kinds is right on any device, with any tuning") {
    check_kinds(0, 600, testing::kernel_form::ir);
}

TEST_CASE("the PTX of any combination of kinds is right") {
    check_kinds(10000, 150, testing::kernel_form::ptx);
}

TEST_CASE("the draw of kinds reaches each of them") {
    std::set<std::string> seen;
    std::array const marks = {
        ":dct1",    ":dct2",     ":dct3",      ":dct4",     ":dst1",      ":dst2",   ":dst3",
        ":dst4",    ":batch",    ":channels",  ":halved",   ":in",        ":out",    ",-",
        "+in:f16",  "+in:bf16",  "+in:i8",     "+in:u8",    "+in:i16",    "+in:u16", "+in:split",
        "+out:f16", "+out:bf16", "+out:split", "+convolve", "+correlate", "+ortho"};
    for (unsigned seed = 0; seed < 600; ++seed) {
        std::mt19937_64 random(seed);
        std::string const text = descriptor_of(testing::random_problem(random, 600));
        std::ranges::copy_if(marks, std::inserter(seen, seen.end()), [&](char const* mark) {
            return text.find(mark) != std::string::npos;
        });
    }
    CHECK(seen == std::set<std::string>(marks.begin(), marks.end()));
}

TEST_CASE("each cosine and sine transform is right at each short length") {
    for (char const* kind : {"dct1", "dct2", "dct3", "dct4", "dst1", "dst2", "dst3", "dst4"}) {
        for (unsigned length = 2; length <= 40; length += testing::seed_step) {
            problem const p = parse_problem("srfo" + std::to_string(length) + ':' + kind + "*9");
            REQUIRE(testing::simulate(p, testing::default_target(p, hopper)).empty());
        }
    }
}

TEST_CASE("the descriptor of any transform reads back as that transform") {
    for (unsigned seed = 0; seed < 2000; ++seed) {
        std::mt19937_64 random(seed);
        problem p = testing::random_problem(random, 5000);
        p.in.callback = p.out.callback = p.callback_source = {};
        problem const read = parse_problem(descriptor_of(p));
        p.placement = read.placement; // No descriptor says "either".
        INFO(descriptor_of(p));
        REQUIRE(kernel_key(read) == kernel_key(p));
        REQUIRE((read.factor == p.factor && read.batch_count() == p.batch_count()));
    }
}

TEST_CASE("what fits the chip takes one kernel and no scratch") {
    for (char const* descriptor :
         {"scfo8x8x8x8*999", "dcfo4x6x6x8*999", "srfo1000:dct3*999", "drfo257:dct1*999",
          "srfo127:dst4*999", "srfo32:dct2x32:dst2*999", "srfo16x16:dct2*999",
          "scfo1000*999+in:f16+out:bf16", "srfo1024:in100*999+in:i16", "scfo4096*999+convolve",
          "srfo2048:in1024:out1024x8:channels*99+correlate", "scfo32x32*999+convolve"}) {
        INFO(descriptor);
        blueprint const planned = on_hopper(descriptor);
        CHECK(planned.schedule.kernels().size() == 1);
        CHECK(planned.schedule.scratch_bytes(999) == 0);
        CHECK_FALSE(planned.schedule.kernels().front()->joins());
    }
}

TEST_CASE("an invalid combination is refused with its cause") {
    auto const refusal = [](char const* descriptor, char const* cause) {
        INFO(descriptor);
        CHECK_THROWS_AS(any_transform(parse_problem(descriptor)), bad_configuration);
        CHECK_THROWS_WITH(any_transform(parse_problem(descriptor)), ContainsSubstring(cause));
    };
    refusal("srfo1:dct1", "at least 2 points");
    refusal("srbo8:dct2", "no direction but forward");
    refusal("srfo8:dct2+convolve", "neither cosine and sine");
    refusal("scbo8+convolve", "its direction is forward");
    refusal("dcfo8+in:f16", "not in double");
    refusal("scfo8+out:i16", "only the input may hold integers");
    refusal("srfo8+in:split", "no imaginary parts");
    refusal("scfo8:in9", "the input has 9 elements, but the transform only 8");
    refusal("srfo8:out6", "but the transform only 5");
    refusal("scfo8x4:channels", "only the batches of a convolution");
    refusal("scfo8:batch", "no axis is transformed");
    refusal("scfo8:halved", "cannot be halved");
    refusal("scfi8*4+in:f16", "in place");

    transform_spec spec{{8}, {0}, dtype::complex32};
    spec.callbacks = {" ", 1, "load"};
    CHECK_THROWS_WITH(any_transform(spec), ContainsSubstring("convert it there"));
}

TEST_CASE("a spec names each kind as its descriptor does") {
    auto const named = [](transform_spec const& spec) { return any_transform(spec).to_string(); };
    using enum transform_kind;
    CHECK(named({.shape = {5, 6, 7}, .axes = {0, 2}, .input = dtype::complex64}) ==
          "scfi7x6:batchx5");
    CHECK(named({.shape = {5, 6, 8},
                 .axes = {1, 2},
                 .input = dtype::float64,
                 .kinds = {dct2, fourier}}) == "drfo8x6:dct2*5");
    CHECK(named({.shape = {9, 64}, .axes = {1}, .input = dtype::int16, .input_shape = {9, 40}}) ==
          "srfo64:in40*9+in:i16");
    CHECK(named({.shape = {9, 4, 64},
                 .axes = {2},
                 .input = dtype::float32,
                 .placement = placement::out_of_place,
                 .filtering = filtering::correlate,
                 .channel_axes = {1}}) == "srfo64x4:channels*9+correlate");
}

} // namespace fftrig
