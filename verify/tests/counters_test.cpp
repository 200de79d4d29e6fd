#include "harness/device/device.hpp"
#include "tune/profiler.hpp"
#include "verify/tests/devices.hpp"

#ifdef FFTRIG_HAS_CUPTI
#include "tune/cupti_counters.hpp"
#endif

#include <fftrig/tune/tuner.hpp>

#include <catch_compat.hpp>

#include <cstdlib>

namespace fftrig::tune {
namespace {

/// Needs three passes, and gives each range its position as its count.
class three_passes final : public counter_collection {
  public:
    explicit three_passes(unsigned refused_pass = 0) : refused_pass_(refused_pass) {}

    [[nodiscard]] unsigned remaining_passes() const override { return 3 - done_; }
    void run_pass(std::function<void()> const& work) override {
        found_.clear();
        work();
        ++done_;
    }
    void run_range(std::function<void()> const& work) override {
        if (done_ + 1 == refused_pass_) {
            throw no_counters("busy");
        }
        work();
        found_.push_back({{"position", static_cast<double>(found_.size())}});
    }
    std::vector<counter_values> values() override { return found_; }

  private:
    unsigned refused_pass_;
    unsigned done_ = 0;
    std::vector<counter_values> found_;
};

struct profiling_runs {
    std::vector<unsigned> remaining;
    std::vector<kernel_profile> profiles;
};

/// Each letter of a run's text is a kernel. The last text serves all further runs.
profiling_runs profile_letters(std::vector<std::string> const& runs, unsigned refused_pass = 0) {
    profiler profiling([&] { return std::make_unique<three_passes>(refused_pass); });
    profiling_runs seen;
    seen.profiles = profiling.collect([&] {
        std::string const& kernels = runs[std::min(seen.remaining.size(), runs.size() - 1)];
        seen.remaining.push_back(profiling.remaining_runs());
        for (char const kernel : kernels) {
            profiling.profile({kernel}, [&] {
                return kernel_profile{.device_seconds = 1.0 * profiling.remaining_runs()};
            });
        }
    });
    return seen;
}

TEST_CASE("the passes of the counters decide how many profiling runs remain", "[counters]") {
    auto const [remaining, profiles] = profile_letters({"aba"});
    CHECK(remaining == std::vector<unsigned>{4, 3, 2, 1});
    REQUIRE(profiles.size() == 3);
    CHECK(profiles[2].kernel == "a");
    CHECK(profiles[2].counters == counter_values{{"position", 2}});
    CHECK(profiles[2].device_seconds == 1); // From the run without counting.
    CHECK(profiles[2].why_no_counters.empty());

    auto const many = profile_letters({std::string(257, 'a')}).profiles;
    CHECK(many.at(255).counters.at("position") == 255);
    CHECK(many.at(256).why_no_counters == "only a run's first 256 kernels are counted");
}

TEST_CASE("a profile that cannot have counters has the rest, and says why", "[counters]") {
    auto const refused = profile_letters({"ab"}, 2);
    CHECK(refused.remaining == std::vector<unsigned>{4, 3, 1});
    CHECK(refused.profiles.at(1).why_no_counters == "busy");
    CHECK(refused.profiles.at(1).device_seconds == 1);

    for (auto const& runs : std::vector<std::vector<std::string>>{
             {"ab", "ba"}, {"ab", "a", "ab"}, {"", "ab"}, {"a", "a", "a", "ab"}}) {
        kernel_profile const last = profile_letters(runs).profiles.at(1);
        CHECK(last.counters.empty());
        CHECK_THAT(last.why_no_counters, ContainsSubstring("other kernels"));
    }
}

#ifdef FFTRIG_HAS_CUPTI
TEST_CASE("CUPTI knows the usual counters on each recent chip, and names a wrong one",
          "[counters]") {
    for (char const* chip : {"TU104", "GA100", "AD102", "GH100"}) {
        INFO(chip);
        CHECK(cuda::counter_schedule(cuda::usual_counters(), chip).passes > 1);
    }
    CHECK_THROWS_WITH(cuda::counter_schedule({"dram__bytes.sum", "luck.sum"}, "GH100"),
                      ContainsSubstring("GH100 cannot count 'luck.sum'"));
}
#endif

constexpr char const* increment_source = R"(
#ifdef __CUDACC__
extern "C" __global__ void increment(int* x) { ++x[blockIdx.x * blockDim.x + threadIdx.x]; }
#else
kernel void increment(global int* x) { ++x[get_global_id(0)]; }
#endif
)";

/// Launches 64 groups and then 16, and notes the remaining runs of each profiling run.
computation two_increments(std::vector<unsigned>& remaining) {
    launcher const launch = [&](compute_interface& device) {
        if (device.is_profiling()) {
            remaining.push_back(device.remaining_profiling_runs());
        }
        device.profile_kernel("increment");
        device.run_kernel("increment"); // Counted for neither.
        device.profile_kernel("increment", launch_size{{1024}, {64}});
    };
    return {space().add("way", {0, 1}),
            {{"x", buffer(std::vector<int>(4096))}},
            [launch](setting const&) {
                return candidate{{{"increment", increment_source, {{4096}, {64}}, {"x"}}}, launch};
            },
            expect_values("x", std::vector<int>(1024, 3))};
}

void check_counts_on_cuda(compute_device const& device) {
    std::vector<unsigned> remaining;
    auto const profiles_with = [&](counter_names const& names) {
        tuner search(device, two_increments(remaining), {.profile = true, .counters = names});
        search.measure({{{"way", 0}}}); // So that the next one shows that counting can start again.
        remaining.clear();
        result const r = search.measure({{{"way", 1}}});
        INFO(r.message);
        REQUIRE(r.profiles.size() == 2);
        return r.profiles;
    };
    auto const usual = profiles_with({});
    if (usual[0].counters.empty() && std::getenv("FFTRIG_TEST_COUNTERS") == nullptr) {
        WARN("no counters here: " << usual[0].why_no_counters);
        return;
    }
    INFO(usual[0].why_no_counters);
    REQUIRE_FALSE(usual[0].counters.empty());
    CAPTURE(remaining, usual[0].counters.size());
    CHECK(remaining.size() > 2);
    for (std::size_t i = 0; i < remaining.size(); ++i) {
        CHECK(remaining[i] == remaining.size() - i);
    }
    for (auto const& [name, value] : usual[0].counters) {
        INFO(name << " is " << value);
        CHECK(value >= 0);
    }
    CHECK(usual[1].counters.at("smsp__inst_executed.sum") > 0);
    CHECK(usual[0].counters.at("smsp__inst_executed.sum") ==
          4 * usual[1].counters.at("smsp__inst_executed.sum"));

    std::string const groups = "sm__ctas_launched.sum";
    auto const chosen = profiles_with(std::vector{groups});
    INFO(chosen[0].why_no_counters);
    REQUIRE_FALSE(chosen[0].counters.empty());
    CHECK(chosen[0].counters.at(groups) == 64);
    CHECK(chosen[1].counters.at(groups) == 16);

    CHECK_THAT(profiles_with(std::vector<std::string>{"luck.sum"})[0].why_no_counters,
               ContainsSubstring("cannot count 'luck.sum'"));
    CHECK(remaining == std::vector<unsigned>{1});
}

TEST_CASE("a device counts each profiled launch by itself, or says why not", "[counters]") {
    verify::tests::on_each_device([](verify::verifier& v) {
        compute_device const device = v.dev().compute_device();
        if (device.language() == source_language::cuda) {
            check_counts_on_cuda(device);
            return;
        }
        std::vector<unsigned> remaining;
        result const r =
            tuner(device, two_increments(remaining), {.profile = true}).measure({{{"way", 0}}});
        CHECK(remaining == std::vector<unsigned>{1});
        CHECK(r.profiles.at(1).why_no_counters == "only the CUDA back end reads hardware counters");
    });
}

} // namespace
} // namespace fftrig::tune
