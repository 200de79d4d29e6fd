#include "bench/libraries/library.hpp"
#include "bench/measure/conditions.hpp"
#include "bench/measure/energy.hpp"

#include <catch_compat.hpp>

#include <atomic>
#include <cmath>
#include <thread>

using namespace fftrig;
using namespace fftrig::bench;
using namespace fftrig::verify;

namespace {

/// A timer and a plan that only write down what they are asked to do.
struct diary final : timer, contender {
    void execute() override { text += "execute "; }
    void start_timer() override { text += "[ "; }
    void stop_timer() override { text += "] "; }
    double take_timed_seconds() override { return 0; }

    std::string text;
};

} // namespace

TEST_CASE("transfers are timed, and restoring the input and emptying the caches are not") {
    diary d;
    auto const note = [&](char const* word) { return [&d, word] { d.text += word; }; };
    d.time(d, 1, {note("restore "), note("empty "), note("upload "), note("download ")});
    CHECK(d.text == "restore execute restore empty [ upload execute download ] ");
}

TEST_CASE("a thread that still spins is waited for") {
    std::atomic<bool> spins = false;
    std::jthread const pool([&] {
        auto const end = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
        for (spins = true; std::chrono::steady_clock::now() < end;) {
        }
        spins = false;
    });
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    await_idle_threads();
    CHECK_FALSE(spins);
}

TEST_CASE("heat disturbs a measurement, and idling or the power cap does not") {
    constexpr std::uint64_t idle = 0x01;
    constexpr std::uint64_t power_cap = 0x04;
    constexpr std::uint64_t heat = 0x20;
    CHECK(judge_throttling(idle).throttling.empty());
    CHECK(judge_throttling(power_cap).throttling == "power cap");
    CHECK(judge_throttling(power_cap).disturbance.empty());
    CHECK(judge_throttling(power_cap | heat).throttling == "power cap, heat");
    CHECK(judge_throttling(power_cap | heat).disturbance == "throttled by heat");
}

TEST_CASE("energy is right although its counter is coarse and starts mid-step") {
    // A simulated board: 400 W, updated every 100 ms, and executions of 1 ms.
    int const start_ms = GENERATE(0, 37, 99);
    int now_ms = start_ms;
    auto const joules = joules_per_execution([&] { return 40 * std::floor(now_ms / 100.0); },
                                             [&] {
                                                 now_ms += 7;
                                                 return 7;
                                             });
    REQUIRE(joules);
    CHECK(std::abs(*joules / 0.4 - 1) < 0.01);
}

TEST_CASE("a counter that is missing or stuck gives no energy") {
    auto const run = [] { return 1; };
    CHECK_FALSE(joules_per_execution([] { return std::nullopt; }, run));
    CHECK_FALSE(joules_per_execution([] { return 5.0; }, run));
}
