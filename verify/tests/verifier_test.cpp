// The verifier against a transform that is computed from its definition, with and without faults.
// The library takes no part.

#include "verify/check/error_bound.hpp"
#include "verify/tests/devices.hpp"

#include <fftrig/parser.hpp>

#include <catch_compat.hpp>

#include <cmath>
#include <numbers>

namespace fftrig::verify::tests {
namespace {

using number = std::complex<long double>;

struct faults {
    bool flipped_sign = false;
    bool dropped_last_batch = false;
    long double twiddle_error = 0; ///< Added to the first root of unity.
};

number root_of_unity(configuration const& cfg, tensor::index const& n, tensor::index const& k,
                     faults const& f) {
    long double turns = 0;
    for (unsigned axis = 1; axis <= cfg.dim; ++axis) {
        turns += static_cast<long double>(n[axis] * k[axis] % cfg.shape[axis]) / cfg.shape[axis];
    }
    int const sign = static_cast<int>(cfg.dir) * (f.flipped_sign ? -1 : 1);
    return std::polar(1.0L, sign * 2 * std::numbers::pi_v<long double> * turns) +
           (n[1] * k[1] % cfg.shape[1] == 1 ? f.twiddle_error : 0);
}

template <typename Real>
void transform_by_definition(device& dev, trial const& t, configuration const& cfg,
                             faults const& f) {
    tensor const in(to_problem(cfg), side::in);
    tensor const out(to_problem(cfg), side::out);
    auto const x = download<Real>(dev, t.input());
    auto y = download<Real>(dev, t.output());
    for (std::uint64_t element = 0; element < out.size(); ++element) {
        tensor::index const k = out.index_of(element);
        if (f.dropped_last_batch && k[cfg.dim + 1] + 1 == out.shape[cfg.dim + 1]) {
            break;
        }
        number sum = 0;
        for (std::uint64_t point = 0; point < in.points(); ++point) {
            tensor::index const n = in.index_of(out.transform_of(k), point);
            Real const* const value = &x[in.offset_of(n)];
            bool const has_mirror =
                cfg.type == transform_type::c2r && n[1] != 0 && 2 * n[1] != cfg.shape[1];
            sum += number(value[0], in.is_complex() ? value[1] : 0) * root_of_unity(cfg, n, k, f) *
                   (has_mirror ? 2.0L : 1.0L);
        }
        Real* const result = &y[out.offset_of(k)];
        result[out.imaginary] = static_cast<Real>(sum.imag());
        result[0] = static_cast<Real>(sum.real());
    }
    upload(dev, t.output(), y);
}

outcome judge_definition(verifier& v, configuration const& cfg, faults const& f = {},
                         trial_options const& options = {}) {
    trial t = v.make_trial(cfg, options);
    return t.judge([&] {
        auto const transform = cfg.fp == precision::f32 ? transform_by_definition<float>
                                                        : transform_by_definition<double>;
        transform(v.dev(), t, cfg, f);
    });
}

void expect_wrong(outcome const& result, std::string const& because) {
    INFO("expected '" << because << "' in '" << result.reason << "'");
    CHECK(result.status == status::wrong);
    CHECK(result.reason.find(because) != std::string::npos);
}

/// A right single-precision result, and then one float of a buffer overwritten.
outcome judge_with_overwrite(verifier& v, char const* descriptor,
                             buffer const& (trial::*side)() const, std::size_t position,
                             float value, standard const& rules = our_standard) {
    configuration const cfg = parse_fft_descriptor(descriptor);
    trial t = v.make_trial(cfg);
    return t.judge(
        [&] {
            transform_by_definition<float>(v.dev(), t, cfg, {});
            auto values = download<float>(v.dev(), (t.*side)());
            values.at(position) = value;
            upload(v.dev(), (t.*side)(), values);
        },
        rules);
}

} // namespace

TEST_CASE("the verifier accepts the definition of each type of transform", "[verifier]") {
    on_each_device([](verifier& v) {
        for (char const* descriptor :
             {"scfo1", "scfo12*5", "dcbi3.5x4*2", "srfo7x3*2", "drfi2.6*3", "drbo6x4x3",
              "srbi5x4*3", "scfo4*3i1,3,14o1,3,1", "dcfo8*4i1,1,2o1,1,8", "scfo2*20000"}) {
            configuration const cfg = parse_fft_descriptor(descriptor);
            outcome const result = judge_definition(v, cfg);
            expect_ok(result, cfg);
            // Only the result was rounded, so the oracle itself must be far inside the bound.
            CHECK(result.error.value() < 0.5 * error_bound(cfg));
        }
    });
}

TEST_CASE("outer products are as strict a reference as dense signals", "[verifier]") {
    on_each_device([](verifier& v) {
        trial_options const options{.reference = {.most_dense_points = 0}};
        for (char const* descriptor : {"scfo8x7x6*2", "drfi8x7x6", "srbo2.8x6x5", "drbo15x24"}) {
            configuration const cfg = parse_fft_descriptor(descriptor);
            REQUIRE(make_reference(cfg, options.reference).input.format.terms > 0);
            outcome const result = judge_definition(v, cfg, {}, options);
            expect_ok(result, cfg);
            CHECK(result.error.value() < 0.25 * error_bound(cfg));
            expect_wrong(judge_definition(v, cfg, {.flipped_sign = true}, options), "the bound");
        }
    });
}

TEST_CASE("the verifier catches planted faults", "[verifier]") {
    on_each_device([](verifier& v) {
        for (char const* descriptor : {"scfo16*5", "drfo16*5", "srbi16*5"}) {
            INFO(descriptor);
            configuration const cfg = parse_fft_descriptor(descriptor);
            expect_wrong(judge_definition(v, cfg, {.flipped_sign = true}), "the bound");
            CHECK(judge_definition(v, cfg, {.dropped_last_batch = true}).status == status::wrong);
            long double const slight = cfg.fp == precision::f32 ? 4e-6 : 8e-15;
            expect_wrong(judge_definition(v, cfg, {.twiddle_error = slight}), "the bound");
        }
        expect_wrong(judge_with_overwrite(v, "scfo16*5", &trial::output, 2UL * (16 * 3 + 7), NAN),
                     "n = (7), k = 3");

        char const* const gapped = "scfo4*2i1,2,8o1,2,8";
        expect_wrong(judge_with_overwrite(v, gapped, &trial::output, 2, 0), "byte 8 of the output");
        expect_wrong(judge_with_overwrite(v, gapped, &trial::input, 2, 0), "byte 8 of the input");
        expect_wrong(judge_with_overwrite(v, "scfo4*2", &trial::output, 16, 0), "byte 64 of the");
    });
}

TEST_CASE("only fftrig must preserve its input", "[verifier]") {
    on_each_device([](verifier& v) {
        expect_wrong(judge_with_overwrite(v, "srbo8*2", &trial::input, 3, 9), "input was changed");
        CHECK(judge_with_overwrite(v, "srbo8*2", &trial::input, 3, 9, peer_standard).status ==
              status::ok);
    });
}

TEST_CASE("one wrong element of a large batch is found, sampled or not", "[verifier]") {
    on_each_device([](verifier& v) {
        configuration const cfg = parse_fft_descriptor("scfo1*4000000"); // The identity.
        trial t = v.make_trial(cfg);
        auto const judge_with_offset = [&](float offset) {
            return t.judge([&] {
                auto values = download<float>(v.dev(), t.output());
                v.dev().download(values.data(), t.input(), input_layout(cfg).span_bytes());
                values[std::size_t{2} * 1234567] += offset;
                upload(v.dev(), t.output(), values);
            });
        };
        expect_ok(judge_with_offset(0), cfg);
        outcome const result = judge_with_offset(1e-3F);
        CHECK(result.error == 0.0); // So it was not among the samples.
        expect_wrong(result, "k = 1234567");
    });
}

// Run under Oclgrind alone, to show that its silence about the library's kernels means something.
TEST_CASE("a kernel with a planted race", "[.][planted-race]") {
    on_each_device([](verifier& v) {
        buffer const data = v.dev().allocate(sizeof(std::uint64_t));
        v.dev().compile("KERNEL race(GLOBAL u64* x) { if (ITEM < 2) *x = ITEM; }")("race", 2,
                                                                                   {data.native()});
        CHECK(download<std::uint64_t>(v.dev(), data).front() < 2);
    });
}

TEST_CASE("the bound follows the precision, the points and their factors", "[verifier]") {
    auto const bound = [](char const* text) { return error_bound(parse_fft_descriptor(text)); };
    CHECK(bound("scfo1") == 0x1p-23);
    CHECK(bound("srfo7.4x4*9") == 0x1p-22);
    CHECK(bound("dcfo65536") == 0x1p-50);
    CHECK(bound("scfo13") == 0x1p-23 * std::sqrt(std::log2(13.0)));
    CHECK(bound("scfo2x17") == 0x1p-22 * std::sqrt(std::log2(34.0)));
}

} // namespace fftrig::verify::tests
