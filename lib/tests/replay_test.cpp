#include "core/text.hpp"
#include "tests/caches/counting_device.hpp"
#include "tests/caches/sandbox.hpp"

#include <catch_compat.hpp>

#include <random>

namespace fftrig::tests {
namespace {

/// Writes down all that it is given to run.
class logging_queue final : public testing::host_device::host_queue {
  public:
    logging_queue(counting_device& dev, std::optional<u64> own_id) : host_queue(dev), id(own_id) {}

    void start(launch const& work) override { log += text_of(work); }
    [[nodiscard]] std::optional<u64> recording_id() const override { return id; }
    std::function<void()> record(launch_sequence const& launches) override {
        ++recordings;
        std::string all;
        launches([&](std::string const& /*name*/, launch const& work) { all += text_of(work); });
        auto const replay = [this, all] {
            ++replays;
            log += all;
        };
        return refuses ? std::function<void()>() : replay;
    }

    static std::string text_of(launch const& work) {
        std::string text = concat(reinterpret_cast<std::uintptr_t>(work.kernel), ' ', work.grid[0]);
        for (launch_argument const& argument : work.arguments) {
            if (auto const* const pointer = std::get_if<device_pointer>(&argument)) {
                text += concat(' ', reinterpret_cast<std::uintptr_t>(pointer->value));
            } else {
                scalar_bytes const bytes = std::get<scalar_bytes>(argument);
                text.append(reinterpret_cast<char const*>(bytes.data()), bytes.size());
            }
        }
        return text;
    }

    std::optional<u64> id;
    bool refuses = false;
    std::string log;
    u64 recordings = 0;
    u64 replays = 0;
};

struct replay_fixture : clean_environment {
    static constexpr u64 threshold = repeated_calls::calls_before_recording;

    void repeat(executable const& plan, u64 times, std::size_t output = 1) {
        for (u64 i = 0; i < times; ++i) {
            plan.execute(q, {{buffers.data(), true}, {&buffers.at(output), true}});
        }
    }

    scoped_variable as_shipped{"FFTRIG_REPLAY", ""};
    counting_device dev;
    logging_queue q{dev, 1};
    std::array<char, 16> buffers{};
};

} // namespace

TEST_CASE_METHOD(replay_fixture, "any mix of calls and queues launches the same with replays") {
    std::mt19937 random(1);
    for (char const* const descriptor : {"scfo64*9", "srbo96x96x20", "scfo10007*2"}) {
        auto const plan = dev.plan(descriptor, nullptr);
        std::array queues = {logging_queue(dev, 1), logging_queue(dev, 2)};
        for (int i = 0; i < 3000; ++i) {
            // A few calls are common, and many rare ones compete for their places.
            auto const draw = [&] { return random() % 20 == 0 ? random() % 4 : 0; };
            call const c{.in = {&buffers.at(draw()), true, 16 * draw()},
                         .out = {&buffers.at(4 + random() % 2), true},
                         .workspace = {draw() == 0 ? nullptr : &buffers.back(), true},
                         .scale = draw() == 0 ? 1 : 0.5};
            logging_queue& each = queues.at(random() % 2);
            std::string wanted;
            plan->execute(each, c, [&](std::string const& /*name*/, launch const& work) {
                wanted += logging_queue::text_of(work);
            });
            plan->execute(each, c);
            REQUIRE(std::exchange(each.log, {}) == wanted);
        }
        CHECK(queues[0].replays > 300);
        CHECK(queues[1].replays > 300);
    }
}

TEST_CASE_METHOD(replay_fixture, "a call is recorded once, when it has come often") {
    auto const plan = dev.plan("scfo64*9", nullptr);
    repeat(*plan, threshold);
    CHECK(q.recordings == 0);
    repeat(*plan, 10);
    CHECK(std::pair(q.recordings, q.replays) == std::pair<u64, u64>(1, 10));

    q.id = std::nullopt; // As during a capture.
    repeat(*plan, 10);
    CHECK(q.replays == 10);
}

TEST_CASE_METHOD(replay_fixture, "a long ring of buffers is never recorded") {
    auto const plan = dev.plan("scfo64*9", nullptr);
    for (u64 i = 0; i < 100 * threshold; ++i) {
        repeat(*plan, 1, 1 + i % (repeated_calls::most_calls + 1));
    }
    CHECK(q.recordings == 0);
}

TEST_CASE_METHOD(replay_fixture, "a driver that refuses a recording is not asked again") {
    auto const plan = dev.plan("scfo64*9", nullptr);
    repeat(*plan, 1);
    std::size_t const one_call = q.log.size();
    q.refuses = true;
    repeat(*plan, 3 * threshold - 1);
    CHECK(q.recordings == 1);
    CHECK(q.log.size() == 3 * threshold * one_call);
}

TEST_CASE_METHOD(replay_fixture, "large transforms are not replayed, nor any if that is off") {
    repeat(*dev.plan("scfo64*9000", nullptr), 2 * threshold);
    scoped_variable const off("FFTRIG_REPLAY", "off");
    repeat(*dev.plan("scfo64*9", nullptr), 2 * threshold);
    CHECK(q.recordings == 0);

    scoped_variable const mistyped("FFTRIG_REPLAY", "of");
    CHECK(mentions(error_of([&] { dev.plan("scfo64*9", nullptr); }), "write on or off"));
}

} // namespace fftrig::tests
