// These also run under ThreadSanitizer.

#include "fftrig/aot_cache.hpp"
#include "fftrig/disk_cache.hpp"
#include "fftrig/jit_cache_all.hpp"
#include "fftrig/layered_cache.hpp"
#include "fftrig/text_file.hpp"
#include "fftrig/tune/tuning_file.hpp"
#include "runtime/aot.hpp"
#include "runtime/warming.hpp"
#include "tests/caches/counting_device.hpp"
#include "tests/caches/sandbox.hpp"

#include <catch_compat.hpp>

#include <future>
#include <map>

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

    std::map<std::string, shared_handle<module_handle_t>> modules;
};

} // namespace

TEST_CASE_METHOD(threads_fixture,
                 "threads that share every kind of cache compile each kernel once") {
    auto const bundle = pack_aot_bundle({compile_aot({parse_fft_descriptor("scfo2")}, dev)});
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
    warm_on_all_cores(cfgs, &cache, [&](device_task const& work) { work(dev); });
    CHECK(dev.compilations == static_cast<int>(cache.modules.size()));
    for (char const* descriptor : {"scfo2*5", "scfo3", "scfo4*100", "scfo10007*2"}) {
        CHECK(dev.cost_of(descriptor, &cache) == 0);
    }
}

} // namespace fftrig::tests
