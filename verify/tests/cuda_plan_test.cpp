#include "backends/cuda/driver.hpp"
#include "runtime/kept_plans.hpp"
#include "runtime/repeated_calls.hpp"
#include "verify/tests/devices.hpp"

#include <fftrig/cuda/fft_plan.hpp>
#include <fftrig/cuda/make_plan.hpp>
#include <fftrig/jit_cache_all.hpp>
#include <fftrig/parser.hpp>

#include <catch_compat.hpp>

#include <future>

namespace fftrig::verify::tests {
namespace {

void on_cuda(std::function<void(verifier&)> const& body) {
    on_each_device([&](verifier& v) {
        if (v.dev().description().back_end() == "cuda") {
            body(v);
        }
    });
}

shared_handle<CUstream> make_stream() {
    CUstream stream = nullptr;
    FFTRIG_CU_CALL(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    return {stream, cuda::driver().cuStreamDestroy};
}

/// Keeps the device's queue busy until it is told to stop, or for some seconds at most.
class busy_queue {
  public:
    explicit busy_queue(device& dev)
        : device_(dev), flag_(dev.allocate(4)), spin_(dev.compile(R"(
        KERNEL spin(volatile unsigned* stop) {
            for (long long start = clock64(); *stop == 0 && clock64() - start < 10000000000LL;) {}
        })")) {}

    void start() {
        device_.fill(flag_, 0);
        device_.finish();
        spin_("spin", 1, {flag_.native()});
    }

    /// Returns whether it was still running.
    bool stop() {
        bool const was_running =
            cuda::driver().cuStreamQuery(device_.queue()) == CUDA_ERROR_NOT_READY;
        FFTRIG_CU_CALL(
            cuMemsetD32Async(reinterpret_cast<CUdeviceptr>(flag_.native()), 1, 1, other_.get()));
        device_.finish();
        return was_running;
    }

  private:
    device& device_;
    buffer flag_;
    program spin_;
    shared_handle<CUstream> other_ = make_stream();
};

/// One pass, joined passes without scratch and with it, and tables that a kernel finishes.
constexpr std::array kinds_of_plan = {"scfo64*100", "scfo65536*90", "scfi65536*90", "scfi100003*2"};

} // namespace

TEST_CASE("a plan can be made, run and dropped inside a capture", "[cuda-plans]") {
    on_cuda([](verifier& v) {
        for (char const* descriptor : kinds_of_plan) {
            configuration const cfg = parse_fft_descriptor(descriptor);
            trial t = v.make_trial(cfg);
            auto const replay = v.dev().capture([&] {
                cuda::fft_plan(cfg).execute(v.dev().queue(), t.input().native(),
                                            t.output().native());
            });
            // Whatever the graph did not keep is now gone, and its memory is used again.
            expect_right(v, parse_fft_descriptor("dcfo1000*3"));
            expect_right(v, cfg);
            expect_ok(t.judge(replay), cfg);
            expect_ok(t.judge(replay), cfg);
        }
    });
}

TEST_CASE("graphs outlive their plan, also beyond those that the device keeps", "[cuda-plans]") {
    on_cuda([](verifier& v) {
        configuration const cfg = parse_fft_descriptor("srbo96x96x96");
        trial t = v.make_trial(cfg);
        cuda::fft_plan plan(cfg);
        std::vector<std::function<void()>> graphs(2 * kept_plans::most_bytes_of_a_plan /
                                                  plan.workspace_size());
        std::ranges::generate(graphs, [&] {
            return v.dev().capture(
                [&] { plan.execute(v.dev().queue(), t.input().native(), t.output().native()); });
        });
        plan = {};
        for (; !graphs.empty(); graphs.pop_back()) {
            expect_right(v, parse_fft_descriptor("dcfo1000*3"));
            expect_ok(t.judge(graphs.back()), cfg);
        }
    });
}

TEST_CASE("dropping a plan does not wait, and its queued work is still right", "[cuda-plans]") {
    on_cuda([](verifier& v) {
        busy_queue busy(v.dev());
        for (char const* descriptor : kinds_of_plan) {
            configuration const cfg = parse_fft_descriptor(descriptor);
            trial t = v.make_trial(cfg);
            cuda_plan plan = make_plan(cfg, static_cast<CUstream>(v.dev().queue()));
            plan.execute(t.input().native(), t.output().native());
            expect_ok(t.judge([&] {
                busy.start();
                std::exchange(plan, {}).execute(t.input().native(), t.output().native());
                CHECK(busy.stop());
            }),
                      cfg);
        }
    });
}

TEST_CASE("a call that is replayed is right, and neither recording nor dropping it waits",
          "[cuda-plans]") {
    on_cuda([](verifier& v) {
        busy_queue busy(v.dev());
        for (char const* descriptor : {"scfo64*100", "srbo56x56x56", "scfo100003*2"}) {
            configuration const cfg = parse_fft_descriptor(descriptor);
            trial t = v.make_trial(cfg);
            cuda::fft_plan plan(cfg);
            auto const run = [&](double scale) {
                plan.execute(v.dev().queue(), t.input().native(), t.output().native(),
                             {.scale = scale});
            };
            auto const run_often = [&] {
                for (u64 i = 0; i <= repeated_calls::calls_before_recording; ++i) {
                    run(1);
                }
            };
            run(2);
            expect_ok(t.judge([&] {
                busy.start();
                run_often();
                CHECK(busy.stop());
            }),
                      cfg);
            expect_ok(t.judge(v.dev().capture(run_often)), cfg);
            CHECK(t.judge([&] { run(2); }).status == status::wrong);

            plan = cuda::fft_plan(cfg);
            run_often();
            expect_ok(t.judge([&] {
                busy.start();
                run(1);
                plan = {};
                CHECK(busy.stop());
            }),
                      cfg);
        }
    });
}

TEST_CASE("dropped plans give their memory back", "[cuda-plans]") {
    on_cuda([](verifier& v) {
        jit_cache_all cache;
        configuration const cfg = parse_fft_descriptor("scfi1048576*64");
        buffer const data = v.dev().allocate(data_bytes(cfg));
        for (std::size_t bytes = 0; bytes < 2 * v.dev().description().memory_bytes;) {
            cuda::fft_plan const plan(cfg, nullptr, {&cache});
            REQUIRE(plan.workspace_size() > 0);
            bytes += plan.workspace_size();
            auto const run = [&] { plan.execute(v.dev().queue(), data.native(), data.native()); };
            bytes / plan.workspace_size() % 2 == 0 ? run() : v.dev().capture(run)();
        }
    });
}

TEST_CASE("one CUDA plan runs on many streams and threads at once", "[cuda-plans]") {
    on_cuda([](verifier& v) {
        for (char const* descriptor : kinds_of_plan) {
            configuration const cfg = parse_fft_descriptor(descriptor);
            cuda::fft_plan const plan(cfg);
            trial t = v.make_trial(cfg);
            bool const in_place = cfg.placement == placement::in_place;
            std::array<buffer, 6> outputs;
            std::ranges::generate(outputs, [&] { return v.dev().allocate(t.output().bytes); });
            auto const run = [&](std::size_t i) {
                FFTRIG_CU_CALL(cuCtxSetCurrent(v.dev().context()));
                auto const own = make_stream();
                CUstream stream = i % 2 == 0 ? own.get() : CU_STREAM_PER_THREAD;
                for (int round = 0; round < 100; ++round) {
                    FFTRIG_CU_CALL(cuMemcpyAsync(reinterpret_cast<CUdeviceptr>(outputs[i].native()),
                                                 reinterpret_cast<CUdeviceptr>(t.output().native()),
                                                 t.output().bytes, stream));
                    plan.execute(stream, (in_place ? outputs[i] : t.input()).native(),
                                 outputs[i].native());
                }
                FFTRIG_CU_CALL(cuStreamSynchronize(stream));
            };
            expect_ok(t.judge([&] {
                v.dev().finish();
                std::array<std::future<void>, outputs.size()> threads;
                for (std::size_t i = 0; i < threads.size(); ++i) {
                    threads[i] = std::async(std::launch::async, run, i);
                }
                std::ranges::for_each(threads, &std::future<void>::get);
                v.dev().copy(t.output(), outputs[0], t.output().bytes);
            }),
                      cfg);
            for (buffer const& each : outputs) {
                CHECK((download<char>(v.dev(), each) == download<char>(v.dev(), outputs[0])));
            }
        }
    });
}

TEST_CASE("a CUDA allocation that is short or overlapping is refused", "[cuda-plans]") {
    on_cuda([](verifier& v) {
        for (std::size_t const rows : {64, 65536}) { // From a pool, and not.
            cuda::fft_plan const plan(transform_spec{{rows, 64}, {-1}, dtype::complex64});
            std::size_t const bytes = rows * 64 * 8;
            buffer const both = v.dev().allocate(2 * bytes);
            auto const run = [&](std::size_t out) {
                plan.execute(v.dev().queue(), both.native(),
                             static_cast<char*>(both.native()) + out);
            };
            CHECK_NOTHROW(run(bytes));
            CHECK_THROWS_WITH(run(bytes + 1024), ContainsSubstring("but the plan needs"));
            CHECK_THROWS_WITH(run(bytes - 8), ContainsSubstring("overlap"));
        }
    });
}

} // namespace fftrig::verify::tests
