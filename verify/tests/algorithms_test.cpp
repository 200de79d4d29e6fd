#include "verify/tests/algorithms.hpp"

#include "verify/check/error_bound.hpp"
#include "verify/tests/devices.hpp"

#include <fftrig/describe.hpp>
#include <fftrig/parser.hpp>

#include <catch_compat.hpp>

#include <bit>

namespace fftrig::verify::tests {
namespace {

/// The larger side's bytes, or two complex transforms padded for Bluestein's algorithm.
std::size_t scratch_limit(configuration const& cfg) {
    std::size_t padded_points = 1;
    for (unsigned axis = 1; axis <= cfg.dim; ++axis) {
        std::size_t const n = cfg.shape[axis];
        padded_points *= is_smooth(n) ? n : std::bit_ceil(2 * n - 1);
    }
    return std::max({input_layout(cfg).span_bytes(), output_layout(cfg).span_bytes(),
                     2 * padded_points * 2 * static_cast<std::size_t>(cfg.fp)});
}

} // namespace

TEST_CASE("a small device brings out each algorithm", "[algorithms]") {
    for (auto const& c : algorithm_cases) {
        INFO(c.descriptor);
        CHECK_THAT(describe_passes(parse_fft_descriptor(c.descriptor), *for_small_device().device),
                   ContainsSubstring(c.sign));
    }
}

// Without guard bytes, Oclgrind and compute-sanitizer see every access beyond the data.
TEST_CASE("each algorithm is right as planned for a GPU", "[algorithms][instrumented]") {
    on_each_device([](verifier& v) {
        for (auto const& c : algorithm_cases) {
            expect_right(v, parse_fft_descriptor(c.descriptor), for_small_device(),
                         {.guard_bytes = 0});
        }
    });
}

TEST_CASE("each algorithm is right as planned for a CPU", "[algorithms][cpu-plans]") {
    on_each_device([](verifier& v) {
        if (v.dev().description().back_end() == "cuda") {
            return; // It has no vector arithmetic, and refuses such plans.
        }
        for (auto const& c : algorithm_cases) {
            expect_right(v, parse_fft_descriptor(c.descriptor), for_small_device(device_type::cpu));
        }
    });
}

TEST_CASE("a plan keeps within the caller's workspace, and that within the limit", "[workspace]") {
    on_each_device([](verifier& v) {
        plan_options planning = for_small_device();
        planning.external_workspace = true;
        std::size_t with_scratch = 0;
        for (auto const& c : algorithm_cases) {
            INFO(c.descriptor);
            configuration const cfg = parse_fft_descriptor(c.descriptor);
            auto const plan = v.dev().make_plan(cfg, planning);
            std::size_t const bytes = plan->workspace_size();
            CHECK(bytes <= scratch_limit(cfg));
            if (plan->describe().find("\n1 pass,") != std::string::npos) {
                CHECK(bytes == 0);
            }
            if (bytes == 0) {
                continue;
            }
            ++with_scratch;
            trial t = v.make_trial(cfg);
            CHECK_THROWS(plan->execute(t.input(), t.output())); // It has no workspace yet.

            constexpr std::uint32_t nan = 0xffffffff;
            constexpr std::ptrdiff_t guard_words = 1024;
            buffer const workspace = v.dev().allocate(bytes + guard_words * sizeof(nan));
            v.dev().fill(workspace, nan);
            plan->set_workspace(workspace);
            expect_ok(t.judge([&] { plan->execute(t.input(), t.output()); }), cfg);
            auto const words = download<std::uint32_t>(v.dev(), workspace);
            CHECK(words.front() != nan);
            CHECK(std::count(words.end() - guard_words, words.end(), nan) == guard_words);
        }
        CHECK(with_scratch >= 3);
    });
}

TEST_CASE("a padded batch is walked in chunks, to keep within the limit", "[workspace]") {
    on_each_device([](verifier& v) {
        configuration const cfg = parse_fft_descriptor("scfo263*50");
        auto const plan = v.dev().make_plan(cfg, for_small_device());
        CHECK(plan->workspace_size() <= scratch_limit(cfg));
        trial t = v.make_trial(cfg);
        expect_ok(t.judge([&] { plan->execute(t.input(), t.output()); }), cfg);
    });
}

TEST_CASE("normalisation scales the result, at no extra pass", "[normalisation]") {
    struct scaling {
        char const* descriptor;
        normalization kind;
        double scale;
    };
    auto const passes = [](configuration const& cfg) {
        std::string const text = describe_passes(cfg, *for_small_device().device);
        return std::count(text.begin(), text.end(), '\n');
    };
    on_each_device([&](verifier& v) {
        for (auto const& s : {scaling{"scbo12*5", normalization::by_points, 1},
                              scaling{"drfi32x24", normalization::by_sqrt_points, 1},
                              scaling{"scfo263*3", normalization::none, -0.3},
                              scaling{"drbo1*3", normalization::by_points, 1e-20}}) {
            configuration const plain = parse_fft_descriptor(s.descriptor);
            configuration cfg = plain;
            cfg.normalization = s.kind;
            cfg.scale = s.scale;
            expect_right(v, cfg, for_small_device());
            CHECK(passes(cfg) == passes(plain));
        }
    });
}

} // namespace fftrig::verify::tests
