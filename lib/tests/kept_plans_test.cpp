#include "runtime/kept_plans.hpp"
#include "tests/caches/counting_device.hpp"
#include "tests/caches/sandbox.hpp"

#include <catch_compat.hpp>

namespace fftrig::tests {
namespace {

constexpr u64 mib = u64{1} << 20;

/// Each execution is a capture of its own.
class capturing_queue final : public testing::host_device::host_queue {
  public:
    using host_queue::host_queue;

    [[nodiscard]] identity identify() override { return {1, ++captures_}; }
    void track(shared_event& last, used_memory const& used) override {
        kept += plans_.keep(used) ? 1 : 0;
        last = never_done();
    }

    u64 kept = 0;

  private:
    kept_plans plans_;
    u64 captures_ = 0;
};

} // namespace

TEST_CASE("only the plans that are kept outlive their owner, up to the limit for all") {
    kept_plans plans;
    u64 alive = 0;
    for (int i = 0; i < 100; ++i) {
        std::shared_ptr<void const> plan = std::make_shared<int>();
        std::weak_ptr const watcher = plan;
        bool const is_kept = plans.keep({std::move(plan), mib, mib});
        CHECK(is_kept == !watcher.expired());
        alive += is_kept ? 1 : 0;
    }
    CHECK(alive == 32);
}

TEST_CASE_METHOD(clean_environment, "a plan is kept for as many captures as its scratch allows") {
    auto const captures_kept = [](char const* descriptor) {
        counting_device dev;
        capturing_queue q(dev);
        std::array<char, 2> buffers{};
        auto const plan = dev.plan(descriptor, nullptr);
        for (int i = 0; i < 400; ++i) {
            plan->execute(q, {{buffers.data(), true}, {&buffers[1], true}});
        }
        return std::pair(q.kept, u64{plan->workspace_size()});
    };
    CHECK(captures_kept("scfo64*9") == std::pair<u64, u64>(400, 0));
    auto const [few, scratch] = captures_kept("srbo96x96x96");
    REQUIRE(scratch > 3 * mib);
    CHECK(few == 16 * mib / scratch);
    CHECK(captures_kept("srbo192x192x192").first == 0);
}

} // namespace fftrig::tests
