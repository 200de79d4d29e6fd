#include "harness/device/device.hpp"
#include "tests/caches/counting_device.hpp"
#include "tune/builder.hpp"
#include "tune/searcher.hpp"
#include "verify/tests/devices.hpp"

#include <catch_compat.hpp>

#include <latch>
#include <numeric>

namespace fftrig::tune {
namespace {

using numbers = std::vector<int>;

/// One source for nearly all tests, as compiling is what takes their time.
constexpr char const* add_source = R"(
#ifdef __CUDACC__
extern "C" __global__ void add(int const* in, int* out, int amount, unsigned offset) {
    extern __shared__ int shared[];
    int* tile = shared + offset / 4;
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, j = threadIdx.x;
#else
kernel void add(global int const* in, global int* out, int amount, local int* tile) {
    unsigned i = get_global_id(0), j = get_local_id(0);
#endif
    tile[j] = in[i];
    out[i] = tile[j] + amount;
})";

constexpr std::size_t all_bytes = 4 * sizeof(int);

candidate adding(launcher launch = {}) {
    return {{{"add", add_source, {{4}, {2}}, {"in", "out", "amount", "tile"}}}, std::move(launch)};
}

computation adding_ten(std::vector<std::uint64_t> ways,
                       decltype(computation::make_candidate) make) {
    return {space().add("way", std::move(ways)),
            {{"in", buffer(numbers{1, 2, 3, 4})},
             {"out", buffer(numbers(4))},
             {"amount", scalar(10)},
             {"tile", local_memory(8)}},
            std::move(make),
            expect_values("out", numbers{11, 12, 13, 14})};
}

/// For tests of the search alone: it has no kernels, and is always right.
computation idle(space all) {
    return {std::move(all),
            {},
            [](setting const&) { return candidate{}; },
            [](compute_interface&, auto const& run) {
                run();
                return std::string();
            }};
}

void on_each_tuned_device(std::function<void(compute_device const&, verify::device&)> const& body) {
    verify::tests::on_each_device(
        [&](verify::verifier& v) { body(v.dev().compute_device(), v.dev()); });
}

/// Runs the body as a launcher, on each device.
void as_launcher(launcher const& body, argument_map const& real = {}) {
    on_each_tuned_device([&](compute_device const& device, verify::device&) {
        tuner(device, adding_ten({7}, [&](setting const&) { return adding(body); }))
            .run({{{"way", 7}}}, real);
    });
}

numbers read(compute_interface& device, std::string const& name) {
    numbers found(device.buffer_size(name) / sizeof(int));
    device.download_buffer(name, found.data(), found.size() * sizeof(int));
    return found;
}

space grid_of(std::vector<std::size_t> const& lengths) {
    space all;
    for (std::size_t const length : lengths) {
        std::vector<std::uint64_t> values(length);
        std::iota(values.begin(), values.end(), 0);
        all.add("p" + std::to_string(all.parameters().size()), values);
    }
    return all;
}

/// The order of a search in which the time is the distance from (5, 5, ...).
std::vector<std::uint64_t> walk(space const& all, strategy how, std::uint64_t seed,
                                std::size_t most = SIZE_MAX) {
    searcher search(all, how, seed);
    std::vector<std::uint64_t> order;
    for (auto index = search.next(); index && order.size() < most; index = search.next()) {
        double distance = 0;
        for (auto const& [name, value] : all.at(*index).values) {
            distance += std::abs(static_cast<double>(value) - 5);
        }
        search.report(order.emplace_back(*index), distance);
    }
    return order;
}

TEST_CASE("each search visits every setting once, in an order that its seed decides") {
    std::mt19937 random(1);
    for (int i = 0; i < 20; ++i) {
        space const all = grid_of({1 + random() % 7, 1 + random() % 4, 1 + random() % 5});
        std::vector<std::uint64_t> every(all.size());
        std::iota(every.begin(), every.end(), 0);
        CHECK(walk(all, strategy::exhaustive, i) == every);
        for (strategy const how : {strategy::random, strategy::local}) {
            auto order = walk(all, how, i);
            CHECK(order == walk(all, how, i));
            CHECK(all.index_of(all.at(order.back())) == order.back());
            std::sort(order.begin(), order.end());
            CHECK(order == every);
        }
    }
    for (strategy const how : {strategy::random, strategy::local}) {
        CHECK(walk(grid_of({9, 9}), how, 1) != walk(grid_of({9, 9}), how, 2));
    }
}

TEST_CASE("a local search finds the best of a million settings in a thousand steps") {
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
        auto const order = walk(grid_of({10, 10, 10, 10, 10, 10}), strategy::local, seed, 1000);
        CHECK(std::count(order.begin(), order.end(), 555555) == 1);
    }
}

TEST_CASE("a space refuses bad parameters") {
    CHECK_THROWS_AS(space().add("a", {}), std::invalid_argument);
    CHECK_THROWS_AS(space().add("a", {1, 1}), std::invalid_argument);
    CHECK_THROWS_AS(space().add("a b", {1}), std::invalid_argument);
    CHECK_THROWS_AS(space().add("a", {1}).add("a", {2}), std::invalid_argument);
    CHECK_THROWS_AS(grid_of(std::vector<std::size_t>(63, 2)), std::invalid_argument);
}

TEST_CASE("a search keeps to its constraints, skips repeats and stops when told") {
    on_each_tuned_device([](compute_device const& device, verify::device&) {
        computation what = idle(grid_of({6, 6}).require([](auto& s) { return s["p0"] < s["p1"]; }));
        auto const tried = [&](search_options const& options) {
            tuner search(device, what, options);
            search.tune();
            return search.results().size();
        };
        CHECK(tried({}) == 15);
        CHECK(tried({.stop = {.candidates = 5}, .jobs = 3}) == 5);
        CHECK(tried({.stop = {.seconds = 0}}) == 0);
        CHECK(tried({.stop = {.target_seconds = 1e9}, .jobs = 3}) == 1);
        CHECK_THROWS_AS(tuner(device, what).measure(what.space.at(0)), std::invalid_argument);

        what.identify = [](setting const& s) { return std::to_string(s["p1"]); };
        CHECK(tried({}) == 5);
        CHECK(tried({.skip = {"1", "4"}}) == 3);
        CHECK(tried({.strategy = strategy::exhaustive, .stop = {.repeats = 2}, .jobs = 1}) == 3);

        what.identify = [](setting const& s) { return std::to_string(s["p0"] * 6 + s["p1"]); };
        CHECK(tried({.strategy = strategy::exhaustive,
                     .stop = {.repeats = 2},
                     .skip = {"1", "2", "8"}}) == 12);

        what.validate = {};
        CHECK_THROWS_AS(tuner(device, what), std::invalid_argument);
    });
}

TEST_CASE("candidates compile at the same time, and a shared source once") {
    tests::counting_device dev;
    std::latch both_begun(2); // One after the other, they would wait here for ever.
    dev.while_compiling = [&] { both_begun.arrive_and_wait(); };
    builder compiling(dev, [](setting const& s) {
        return candidate{{{"k", "k() {" + std::to_string(s["way"] % 2) + "}\n"}}};
    });
    for (built_candidate const& built :
         compiling.build({{{{"way", 0}}}, {{{"way", 1}}}, {{{"way", 2}}}})) {
        CHECK_FALSE(built.failure);
    }
    CHECK(dev.compilations == 2);
}

TEST_CASE("a candidate that fails to build, to launch or to verify is recorded and never wins") {
    std::vector<candidate> ways{adding(), adding([](compute_interface&) {}), adding(), adding(),
                                adding()};
    ways[2].kernels[0].source = "this is not a kernel";
    ways[3].kernels[0].size = {{1 << 20}, {1 << 20}};
    ways[4].launch = [](compute_interface& device) {
        device.update_argument("tile", local_memory(std::size_t{1} << 30));
        device.run_kernel("add");
    };
    on_each_tuned_device([&](compute_device const& device, verify::device&) {
        tuner search(device, adding_ten({0, 1, 2, 3, 4}, [&](auto& s) { return ways[s["way"]]; }),
                     {.strategy = strategy::exhaustive, .profile = true});
        result const best = search.tune().value();
        std::vector<status> found;
        for (result const& r : search.results()) {
            found.push_back(r.status);
        }
        // The second does nothing, and finds no output left by the first.
        CHECK(found == std::vector{status::ok, status::wrong, status::build_failed,
                                   status::launch_failed, status::launch_failed});
        CHECK(search.results()[1].message == "out[0] is 0, not 11");
        CHECK(best.setting["way"] == 0);
        REQUIRE(best.profiles.size() == 1);
        CHECK(best.profiles[0].kernel == "add");
        CHECK(best.profiles[0].device_seconds > 0);
        CHECK(best.profiles[0].local_bytes >= 8);
        CHECK(best.profiles[0].max_group_size >= 2);
        CHECK((best.profiles[0].registers > 0U) == (device.language() == source_language::cuda));
    });
}

TEST_CASE("a launcher knows its run, and a setting that has failed once stays out") {
    on_each_tuned_device([](compute_device const& device, verify::device&) {
        std::vector<std::pair<run_mode, unsigned>> runs;
        computation what = idle(grid_of({1}));
        what.make_candidate = [&](setting const&) {
            return candidate{{}, [&](compute_interface& c) {
                                 runs.emplace_back(c.mode(), c.remaining_profiling_runs());
                                 if (runs.size() == 6) {
                                     throw std::runtime_error("once");
                                 }
                             }};
        };
        tuner search(device, what,
                     {.repetitions = 1, .profile = true, .counters = std::vector<std::string>()});
        setting const only = search.run_online();
        search.measure(only);
        using enum run_mode;
        CHECK(runs == decltype(runs){{validation, 0},
                                     {online_tuning, 0},
                                     {validation, 0},
                                     {offline_tuning, 0},
                                     {offline_tuning, 1}});
        CHECK(search.measure(only).status == status::launch_failed);
        CHECK(search.measure(only).status == status::ok);
        CHECK_FALSE(search.best());
        CHECK_THROWS_WITH(search.run_online(), "no candidate works, of 1 tried; the last: once");
        search.run(only);
        CHECK(runs.back().first == running);
    });
}

TEST_CASE("online tuning tries one candidate a call, and every call is right") {
    on_each_tuned_device([](compute_device const& device, verify::device& dev) {
        auto const make = [](setting const& s) {
            return s["way"] % 2 == 0 ? adding([](compute_interface&) {}) : adding();
        };
        tuner search(device, adding_ten({0, 1, 2, 3}, make), {strategy::exhaustive});
        verify::buffer const data = dev.allocate(all_bytes);
        verify::tests::upload(dev, data, numbers{0, 1, 2, 3});
        argument const mine = dev.as_argument(data);

        std::vector<std::size_t> tried;
        for (int call = 1; call <= 5; ++call) {
            setting const ran =
                search.run_online({{"in", mine}, {"out", mine}, {"amount", scalar(1)}});
            CHECK(verify::tests::download<int>(dev, data) ==
                  numbers{call, call + 1, call + 2, call + 3});
            CHECK((call <= 3 || ran == search.best()->setting));
            tried.push_back(search.results().size());
        }
        CHECK(tried == std::vector<std::size_t>{2, 3, 4, 4, 4});
    });
}

TEST_CASE("a launcher chooses sizes, queues and arguments") {
    as_launcher([](compute_interface& device) {
        CHECK(device.current_setting()["way"] == 7);
        CHECK(device.default_size("add").global.x == 4);
        device.run_kernel("add", launch_size{{2}, {2}});
        CHECK(read(device, "out") == numbers{11, 12, 0, 0});

        queue_id const other = device.all_queues().at(1);
        device.swap_arguments("add", "in", "out");
        device.update_argument("amount", scalar(100));
        device.wait(device.run_kernel_async("add", other));
        CHECK(read(device, "in") == numbers{111, 112, 100, 100});

        device.change_arguments("add", {"out", "out", "amount", "tile"});
        device.run_kernel_async("add", other);
        device.synchronize_queue(other);
        device.run_kernel_async("add", device.default_queue());
        device.synchronize_queues();
        device.run_kernel_async("add", other);
        device.synchronize_device();
        CHECK(read(device, "out") == numbers{311, 312, 300, 300});

        device.update_argument("tile", local_memory(4096));
        CHECK(device.profile_kernel("add").local_bytes >= 4096);
        CHECK_FALSE(device.is_profiling());
    });
}

TEST_CASE("a launcher moves, resizes and releases buffers") {
    as_launcher([](compute_interface& device) {
        queue_id const other = device.all_queues().at(1);
        numbers host{5, 6, 7, 8};
        device.update_buffer("in", host.data(), 2 * sizeof(int));
        device.copy_buffer("out", "in", 3 * sizeof(int));
        CHECK(read(device, "out") == numbers{5, 6, 3, 0});

        numbers back(4);
        device.update_buffer_async("in", host.data(), all_bytes, other);
        device.copy_buffer_async("out", "in", all_bytes, other);
        device.wait(device.download_buffer_async("out", back.data(), all_bytes, other));
        CHECK(back == host);

        device.resize_buffer("in", 4096, contents::keep);
        CHECK(read(device, "in").at(3) == 8);
        device.resize_buffer("in", 2 * sizeof(int), contents::keep);
        CHECK(read(device, "in") == numbers{5, 6});
        device.resize_buffer("in", 0, contents::discard);
        CHECK(device.buffer_size("in") == 0);

        device.release_buffer("in");
        CHECK_FALSE(device.has_buffer("in"));
        CHECK_THROWS_WITH(device.run_kernel("add"), "there is no buffer 'in', or it was released");
        device.wait(device.upload_buffer_async("in", other));
        CHECK(read(device, "in") == numbers{1, 2, 3, 4});
    });
}

TEST_CASE("the host and a kernel share a unified buffer") {
    try {
        as_launcher(
            [](compute_interface& device) {
                static_cast<int*>(device.unified_memory("in"))[0] = 50;
                device.run_kernel("add");
                device.copy_buffer("in", "out", all_bytes);
                device.resize_buffer("in", 64, contents::keep);
                auto const* const seen = static_cast<int*>(device.unified_memory("in"));
                CHECK(numbers(seen, seen + 4) == numbers{60, 16, 17, 18});
            },
            {{"in", unified_buffer(numbers{5, 6, 7, 8})}});
    } catch (std::runtime_error const& refusal) {
        CHECK(std::string(refusal.what()).starts_with("a unified buffer needs fine-grained SVM"));
    }
}

TEST_CASE("a launcher's mistakes are refused before they reach the driver") {
    as_launcher([](compute_interface& device) {
        numbers host(5);
        for (auto const& mistake : std::vector<std::function<void()>>{
                 [&] { device.run_kernel("sub"); },
                 [&] {
                     device.run_kernel("add", launch_size{{3}, {2}});
                 },
                 [&] {
                     device.run_kernel("add", launch_size{{4}, {0}});
                 },
                 [&] { device.run_kernel_async("add", queue_id{2}); },
                 [&] { device.swap_arguments("add", "in", "up"); },
                 [&] { device.update_argument("amount", scalar(1.0)); },
                 [&] { device.update_argument("in", scalar(1)); },
                 [&] { device.download_buffer("in", host.data(), 5 * sizeof(int)); },
                 [&] { device.release_buffer("amount"); },
                 [&] { static_cast<void>(device.unified_memory("in")); }}) {
            CHECK_THROWS_AS(mistake(), std::invalid_argument);
        }
    });
}

} // namespace
} // namespace fftrig::tune
