// These also run under ThreadSanitizer.

#include "fftrig/aot_cache.hpp"
#include "fftrig/disk_cache.hpp"
#include "fftrig/jit_cache_all.hpp"
#include "fftrig/layered_cache.hpp"
#include "fftrig/text_file.hpp"
#include "fftrig/tune/tuning_file.hpp"
#include "offline/aot.hpp"
#include "offline/warming.hpp"
#include "tests/caches/counting_device.hpp"
#include "tests/caches/sandbox.hpp"

#include <catch_compat.hpp>

#include <future>
#include <map>
#include <set>

namespace fftrig::tests {
namespace {

using namespace std::chrono_literals;

struct threads_fixture : clean_environment {
    threads_fixture() {
        dev.while_compiling = [] { std::this_thread::sleep_for(20ms); };
    }

    static void on_threads(std::function<void(int)> const& task) {
        std::array<std::future<void>, 6> threads;
        for (std::size_t i = 0; i < threads.size(); ++i) {
            threads[i] = std::async(std::launch::async, task, i);
        }
        for (auto& thread : threads) {
            thread.get();
        }
    }

    temporary_folder folder;
    counting_device dev;
};

/// What a user might write, with no lock.
struct plain_cache final : jit_cache {
    [[nodiscard]] shared_handle<module_handle_t> get(jit_cache_key const& key) const override {
        auto const found = modules.find(key.kernel_name);
        return found == modules.end() ? shared_handle<module_handle_t>() : found->second;
    }
    void store(jit_cache_key const& key, shared_handle<module_handle_t> mod) override {
        modules[key.kernel_name] = std::move(mod);
    }
    [[nodiscard]] binary_lookup find_binary(binary_key const& /*key*/, bool /*may_wait*/) override {
        ++other_calls;
        return {.keep = [this, dropped = shared_handle(0, [this](int) { ++other_calls; })](
                            auto const&) { ++other_calls; }};
    }
    [[nodiscard]] std::string explain_miss(jit_cache_key const& /*key*/) const override {
        return std::to_string(++other_calls);
    }

    mutable std::size_t other_calls = 0;
    std::map<std::string, shared_handle<module_handle_t>> modules;
};

} // namespace

TEST_CASE_METHOD(threads_fixture,
                 "threads that share every kind of cache compile each kernel once") {
    auto const bundle =
        pack_aot_bundle({compile_aot(std::vector{parse_fft_descriptor("scfo2")}, dev)});
    override_store overrides;
    aot_cache aot;
    aot.register_module(load_aot_bundle(bundle, dev));
    jit_cache_all memory;
    disk_cache disk(folder.path());
    layered_cache all{&overrides, &aot, &memory, &disk};

    dev.compilations = 0;
    on_threads([&](int) {
        overrides.register_kernel(
            parse_fft_descriptor("scfo3"),
            {source_language::opencl_c, "mine() {}\n", "mine", {plan_pointer::in}});
        for (char const* descriptor : {"scfo2", "scfo3", "scfo4", "scfo256"}) {
            launched_by(dev.plan(descriptor, &all));
        }
    });
    CHECK(dev.compilations == 3);
    CHECK(all.counts().lookups == 24);
    CHECK(all.counts().hits == 21);
    CHECK(aot.counts().hits == 6);
}

TEST_CASE_METHOD(threads_fixture,
                 "executions that may overlap get their own scratch and counters") {
    counting_device joining(1, 20 << 20);
    auto const plan = joining.plan("scfi65536*999", nullptr);
    REQUIRE(mentions(plan->describe(), "in the same launch"));
    REQUIRE(plan->workspace_size() > 0);
    std::uintptr_t const made_with_plan = joining.allocations;
    auto const memory_used_on = [&](queue& q) {
        std::set<std::uintptr_t> used;
        for_each_launch(*plan, q, true, [&](launch const& work) {
            for (launch_argument const& argument : work.arguments) {
                auto const* const p = std::get_if<device_pointer>(&argument);
                used.insert(p != nullptr ? reinterpret_cast<std::uintptr_t>(p->value) : 0);
            }
        });
        std::erase_if(used, [&](std::uintptr_t p) { return p == 0 || p > joining.allocations; });
        return used;
    };
    std::array<std::unique_ptr<queue>, 6> queues;
    std::ranges::generate(queues, [&] { return joining.make_queue(false); });

    auto const first = memory_used_on(*queues[0]);
    CHECK(memory_used_on(*queues[0]) == first);
    queues[0]->finish();
    CHECK(memory_used_on(*queues[1]) == first);
    CHECK(joining.allocations == made_with_plan);

    std::array<std::set<std::uintptr_t>, queues.size()> used;
    on_threads([&](int i) { used.at(i) = memory_used_on(*queues.at(i)); });
    std::set<std::uintptr_t> all;
    std::ranges::for_each(used, [&](auto const& each) { all.insert(each.begin(), each.end()); });
    CHECK(all.size() == 1 + 2 * queues.size()); // Only the tables are shared.
}

TEST_CASE_METHOD(threads_fixture, "threads with nothing in common but a folder compile once") {
    scoped_variable const writable("FFTRIG_CACHE_DIR", folder.path());
    on_threads([&](int) { dev.plan("scfo8", nullptr); });
    CHECK(dev.compilations == 1);
}

TEST_CASE_METHOD(threads_fixture, "threads share a recording and a tuning file") {
    write_file(folder / "tuning", tune::tuning_file().to_string());
    scoped_variable const tuning("FFTRIG_TUNING", folder / "tuning");
    // In a process of its own, since a recording is complete only at exit.
    pid_t const child = start_process([&] {
        scoped_variable const recording("FFTRIG_RECORD", folder / "record");
        on_threads([&](int) { launched_by(dev.plan("scfo8", nullptr)); });
        return 0;
    });
    CHECK(end_of(child) == 0);
    CHECK(mentions(contents_of(*std::filesystem::directory_iterator(folder / "record")),
                   "scfo8 calls=6\n"));
}

TEST_CASE_METHOD(threads_fixture, "a compiler's failure leaves the next thread to try") {
    jit_cache_all memory;
    dev.while_compiling = [&] {
        std::this_thread::sleep_for(20ms);
        if (dev.compilations == 1) {
            throw std::runtime_error("out of memory");
        }
    };
    std::atomic<int> failures = 0;
    on_threads(
        [&](int) { failures += error_of([&] { dev.plan("scfo8", &memory); }).empty() ? 0 : 1; });
    CHECK(failures == 1);
    CHECK(dev.compilations == 2);
}

TEST_CASE_METHOD(threads_fixture,
                 "warming fills a cache that has no lock, whatever FFTRIG_JIT says") {
    scoped_variable const policy("FFTRIG_JIT", "forbid");
    std::vector<configuration> cfgs;
    for (char const* descriptor : {"scfo2", "scfo3", "scfo3*9", "scfo4*0", "scfo10007"}) {
        cfgs.push_back(parse_fft_descriptor(descriptor));
    }
    plain_cache cache;
    warm_on_all_cores(cfgs, &cache, dev);
    CHECK(dev.compilations == static_cast<int>(cache.modules.size()));
    CHECK(cache.other_calls == 4 * cache.modules.size());
    for (char const* descriptor : {"scfo2*5", "scfo3", "scfo4*100", "scfo10007*2"}) {
        CHECK(dev.cost_of(descriptor, &cache) == 0);
    }
}

} // namespace fftrig::tests
