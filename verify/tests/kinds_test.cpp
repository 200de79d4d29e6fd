// Any axes, cosines and sines, storage types, padding and convolution, on real devices.

#include "harness/cases/random_cases.hpp"
#include "verify/check/error_bound.hpp"
#include "verify/tests/devices.hpp"

#include <catch_compat.hpp>

#include <cmath>
#include <numbers>

namespace fftrig::verify::tests {
namespace {

using number = std::complex<long double>;

/// For packed complex rows in single precision, each with a filter of its own.
void convolve_by_sum(device& dev, trial const& t, std::size_t n, std::size_t rows,
                     bool correlates) {
    auto const x = download<std::complex<float>>(dev, t.input());
    auto const spectra = download<std::complex<float>>(dev, t.filter());
    auto y = download<std::complex<float>>(dev, t.output());
    for (std::size_t row = 0; row < rows * n; row += n) {
        std::vector<number> h(n);
        for (std::size_t i = 0; i < n * n; ++i) {
            h[i / n] +=
                number(spectra[row + i % n]) *
                std::polar(1.0L / n, 2 * std::numbers::pi_v<long double> * (i / n * i % n) / n);
        }
        for (std::size_t i = 0; i < n; ++i) {
            number sum = 0;
            for (std::size_t j = 0; j < n; ++j) {
                sum += correlates ? std::conj(h[j]) * number(x[row + (i + j) % n])
                                  : h[j] * number(x[row + (i + n - j) % n]);
            }
            y[row + i] = sum;
        }
    }
    upload(dev, t.output(), y);
}

/// Runs one transform where another is expected.
outcome judge_substitute(verifier& v, char const* expected, char const* run) {
    trial t = v.make_trial(parse_problem(expected));
    auto const plan = v.dev().make_plan(parse_problem(run), {});
    plan->set_filter(t.filter());
    return t.judge([&] { plan->execute(t.input(), t.output()); });
}

} // namespace

TEST_CASE("random combinations of kinds are right", "[random]") {
    on_each_device([](verifier& v) {
        for (auto const& c :
             draw_cases({.count = 14, .seed = 3, .max_points = 1 << 12, .of_all_kinds = true})) {
            expect_right(v, c.transform);
        }
    });
}

TEST_CASE("the kernels that a GPU gets for each kind are right", "[hard]") {
    on_each_device([](verifier& v) {
        for (char const* descriptor :
             {"srfo12:dct2x10:dst3*3", "drfi1000:dct4", "scfo4x3x2x5*2+in:f16+out:bf16",
              "srfo1024:in600:out700x2:channels+correlate"}) {
            expect_right(v, parse_problem(descriptor), for_small_device());
        }
    });
}

TEST_CASE("the verifier's convolution is the direct sum", "[verifier]") {
    on_each_device([](verifier& v) {
        for (bool const correlates : {false, true}) {
            problem const p = parse_problem(std::string("scfo12*5:channels") +
                                            (correlates ? "+correlate" : "+convolve"));
            trial t = v.make_trial(p);
            expect_ok(t.judge([&] { convolve_by_sum(v.dev(), t, 12, 5, correlates); }), p);
            CHECK(t.judge([&] { convolve_by_sum(v.dev(), t, 12, 5, !correlates); }).status ==
                  status::wrong);
        }
    });
}

TEST_CASE("the verifier tells each kind from its neighbour", "[verifier]") {
    on_each_device([](verifier& v) {
        CHECK(judge_substitute(v, "srfo8:dct2*9", "srfo8:dct2*9").status == status::ok);
        for (auto const& [expected, run] : std::vector<std::pair<char const*, char const*>>{
                 {"srfo8:dct2*9", "srfo8:dst2*9"},
                 {"srfo8:dct2*9", "srfo8:dct2*9+ortho"},
                 {"scfo8*9+out:f16", "scfo8*9+out:bf16"},
                 {"scfo8*9+in:u8", "scfo8*9+in:i8"},
                 {"scfo8*9:channels+convolve", "scfo8*9+convolve"}}) {
            INFO(run << " for " << expected);
            CHECK(judge_substitute(v, expected, run).status == status::wrong);
        }
    });
}

TEST_CASE("each kind has its bound", "[verifier]") {
    auto const bound = [](char const* text) { return error_bound(parse_problem(text)); };
    CHECK(bound("srfo8:dct2") == bound("scfo16"));
    CHECK(bound("srfo16:dst1") == bound("scfo34"));
    CHECK(bound("scfo16+convolve") == 2 * bound("scfo16"));
    CHECK(bound("scfo16+in:f16") == bound("scfo16"));
    CHECK(bound("scfo16+out:f16") == bound("scfo16") + 0x1p-11);
    CHECK(bound("scfo16+out:bf16") == bound("scfo16") + 0x1p-8);
}

} // namespace fftrig::verify::tests
