#include "harness/device/catalogue.hpp"
#include "verify/tests/devices.hpp"

#include <fftrig/jit_cache_all.hpp>
#include <fftrig/parser.hpp>

#include <catch_compat.hpp>
#include <malloc.h>

namespace fftrig::verify::tests {
namespace {

/// On a small device it has several kernels, tables and scratch.
constexpr char const* transform_with_every_part = "srbo32x24*2";

/// Built before `main`, so it goes after the drivers' and the library's own static objects.
struct kept_until_exit {
    std::vector<verifier*> never_closed;
    jit_cache_all cache;
    std::vector<std::unique_ptr<device_plan>> plans;
} outliving_main;

} // namespace

TEST_CASE("thousands of plans leave nothing behind", "[lifetime]") {
    on_each_device([](verifier& v) {
        configuration const cfg = parse_fft_descriptor(transform_with_every_part);
        jit_cache_all cache;
        plan_options options = for_small_device();
        options.cache = &cache;
        trial const data = v.make_trial(cfg);
        auto const heap_after = [&](std::size_t plans) {
            for (std::size_t i = 0; i < plans; ++i) {
                auto const plan = v.dev().make_plan(cfg, options);
                plan->execute(data.input(), data.output());
                v.dev().finish();
            }
            return mallinfo2().uordblks;
        };
        // Each object of a driver takes more of the host's heap than is allowed here.
        constexpr std::size_t plans = 2000;
        constexpr std::size_t bytes_allowed_each = 64;
        std::size_t const settled = heap_after(200);
        CHECK(heap_after(plans) < settled + plans * bytes_allowed_each);
    });
}

// The second half of this test is the program's exit status.
TEST_CASE("a plan and its cache in a static object allow a clean exit", "[lifetime]") {
    on_each_device([](verifier& v) {
        configuration const cfg = parse_fft_descriptor(transform_with_every_part);
        verifier& own = *outliving_main.never_closed.emplace_back(
            new verifier(open_device(v.dev().description().id)));
        plan_options options = for_small_device();
        options.cache = &outliving_main.cache;
        device_plan& plan = *outliving_main.plans.emplace_back(own.dev().make_plan(cfg, options));
        REQUIRE(plan.workspace_size() > 0);
        trial t = own.make_trial(cfg);
        expect_ok(t.judge([&] { plan.execute(t.input(), t.output()); }), cfg);
    });
}

} // namespace fftrig::verify::tests
