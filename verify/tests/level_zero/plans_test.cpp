// What only Level Zero has. The device tests cover the rest, on the same driver.
#include "harness/device/device.hpp"
#include "verify/check/verifier.hpp"
#include "verify/tests/level_zero/clock.hpp"

#include <bbfft/parser.hpp>
#include <bbfft/ze/device.hpp>
#include <bbfft/ze/error.hpp>
#include <bbfft/ze/make_plan.hpp>
#include <bbfft/ze/online_compiler.hpp>

#include <fftrig/ze/loader.hpp>

#include <catch_compat.hpp>

#include <cmath>

namespace fftrig::verify {
namespace {

constexpr std::uint64_t forever = UINT64_MAX;

struct on_level_zero {
    verifier judge{std::make_unique<device>("level-zero:0")};
    device& dev = judge.dev();
    shared_handle<ze_event_handle_t> done = ze::make_event(dev.context());
    shared_handle<ze_command_list_handle_t> immediate =
        ze::make_immediate_list(dev.context(), dev.id(), ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS);

    /// On a device this small, the transform takes several passes through scratch.
    configuration const cfg = parse_fft_descriptor("srbo32x24*2");
    level_zero_plan plan_of_passes(ze_command_list_handle_t list) {
        auto plan =
            make_plan(cfg, list, dev.context(), dev.id(), {.device = device_info{64, {8}, 2048}});
        REQUIRE(plan.workspace_size() > 0);
        return plan;
    }

    void await_done() {
        ZE_CHECK(zeEventHostSynchronize(done.get(), forever));
        ZE_CHECK(zeEventHostReset(done.get()));
    }

    void expect_right(trial& t, std::function<void()> const& execute) {
        outcome const result = t.judge([&] {
            dev.finish();
            execute();
        });
        INFO(result.reason);
        CHECK(result.status == status::ok);
    }
};

} // namespace

TEST_CASE_METHOD(on_level_zero, "a regular command list can run again and again") {
    auto const list_kind = ze::blank<ze_command_list_desc_t>(ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC);
    ze_command_list_handle_t list = nullptr;
    ZE_CHECK(zeCommandListCreate(dev.context(), dev.id(), &list_kind, &list));
    auto const queue_kind =
        ze::blank<ze_command_queue_desc_t>(ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC);
    ze_command_queue_handle_t queue = nullptr;
    ZE_CHECK(zeCommandQueueCreate(dev.context(), dev.id(), &queue_kind, &queue));

    // Two executions share the kernels and the scratch, but not their arguments.
    std::array trials{judge.make_trial(cfg), judge.make_trial(cfg)};
    auto plan = plan_of_passes(list);
    for (trial const& t : trials) {
        plan.execute(t.input().native(), t.output().native());
    }
    ZE_CHECK(zeCommandListClose(list));
    for (trial& t : trials) {
        expect_right(t, [&] {
            ZE_CHECK(zeCommandQueueExecuteCommandLists(queue, 1, &list, nullptr));
            ZE_CHECK(zeCommandQueueSynchronize(queue, forever));
        });
    }
    ZE_CHECK(zeCommandListDestroy(list));
    ZE_CHECK(zeCommandQueueDestroy(queue));
}

TEST_CASE_METHOD(on_level_zero, "a plan waits for its events, and signals after its last pass") {
    trial t = judge.make_trial(cfg);
    configuration no_batch = cfg;
    no_batch.shape[cfg.dim + 1] = 0;
    auto plan = plan_of_passes(immediate.get());
    auto empty = make_plan(no_batch, immediate.get(), dev.context(), dev.id());
    auto const gate = ze::make_event(dev.context());
    auto const run_behind_the_gate = [&](level_zero_plan& p) {
        ze_event_handle_t wait_for = gate.get();
        p.execute(t.input().native(), t.output().native(), done.get(), 1, &wait_for);
        CHECK(zeEventHostSynchronize(done.get(), 0) == ZE_RESULT_NOT_READY);
        ZE_CHECK(zeEventHostSignal(wait_for));
        await_done();
        ZE_CHECK(zeEventHostReset(wait_for));
    };
    expect_right(t, [&] { run_behind_the_gate(plan); });
    run_behind_the_gate(empty);
    CHECK_THROWS_AS(plan.execute(t.input().native(), t.output().native(), nullptr, 1, nullptr),
                    std::invalid_argument);
}

TEST_CASE_METHOD(on_level_zero, "modules of SPIR-V and of native code serve plans") {
    configuration const small = parse_fft_descriptor("scfo6*9");
    auto const spirv =
        ze::compile_aot({small}, "", get_device_info(dev.id()), module_format::spirv);
    auto const native = ze::compile_aot({small}, dev.context(), dev.id());
    trial t = judge.make_trial(small);
    for (auto const& [bytes, format] :
         {std::pair{spirv.image, module_format::spirv},
          std::pair{native.image, module_format::native},
          std::pair{pack_aot_bundle({spirv}), module_format::native}}) {
        aot_cache cache;
        cache.register_module(
            ze::create_aot_module(bytes.data(), bytes.size(), format, dev.context(), dev.id()));
        plan_profile profile;
        auto plan = make_plan(small, immediate.get(), dev.context(), dev.id(),
                              {.cache = &cache, .profile = &profile});
        CHECK(profile.compilations == 0);
        expect_right(t, [&] {
            plan.execute(t.input().native(), t.output().native(), done.get());
            await_done();
        });
    }
}

TEST_CASE_METHOD(on_level_zero, "failures name their cause") {
    std::array<std::uint8_t, 8> const junk{};
    CHECK_THROWS_WITH(ze::create_aot_module(junk.data(), junk.size(), module_format::native,
                                            dev.context(), dev.id()),
                      ContainsSubstring("INVALID_NATIVE_BINARY):\nloading a binary"));
    CHECK_THROWS_WITH(ze::compile_to_spirv("kernel void f() { misspelt(); }"),
                      ContainsSubstring("misspelt"));
    // The test driver never looks at a device handle, so this shows that the validation layer is
    // on.
    CHECK_THROWS_WITH(get_device_id(ze_device_handle_t{}),
                      ContainsSubstring("INVALID_NULL_HANDLE"));
}

TEST_CASE("intervals are right when the device's clock wraps around") {
    using namespace test_driver;
    device dev("level-zero:0");
    buffer const from = dev.allocate(4);
    buffer const to = dev.allocate(4);
    constexpr std::uint64_t copies = 2 * (std::uint64_t{1} << clock_bits) / ticks_per_command;
    for (std::uint64_t i = 0; i < copies; ++i) {
        dev.start_timer();
        dev.copy(to, from, 4);
        dev.stop_timer();
    }
    CHECK(std::llround(dev.take_timed_seconds() * ticks_per_second) == copies * ticks_per_command);
}

} // namespace fftrig::verify
