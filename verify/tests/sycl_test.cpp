#include "harness/random.hpp"
#include "verify/check/error_bound.hpp"
#include "verify/check/oracle.hpp"

#include <fftrig/jit_cache_all.hpp>
#include <fftrig/layout.hpp>
#include <fftrig/parser.hpp>
#include <fftrig/sycl/device.hpp>
#include <fftrig/sycl/make_plan.hpp>
#include <fftrig/sycl/online_compiler.hpp>
#include <fftrig/ze/offline_compiler.hpp>

#include <catch_compat.hpp>

#include <future>

namespace fftrig::verify {
namespace {

using number = std::complex<float>;

/// Small sizes need several passes on it.
device_info small_device() {
    return {64, {8}, 2048, device_type::gpu};
}

/// A packed, complex transform in single precision, with M = 1, between buffers of device USM.
class usm_trial {
  public:
    usm_trial(configuration const& cfg, ::sycl::queue queue, std::uint64_t seed = 1)
        : cfg_(cfg), queue_(std::move(queue)), values_(input_layout(cfg).size()), in_(allocate()),
          out_(cfg.placement == placement::in_place ? in_ : allocate()) {
        random_stream random(seed);
        for (number& v : values_) {
            v = {static_cast<float>(random.fraction() - 0.5),
                 static_cast<float>(random.fraction() - 0.5)};
        }
    }

    /// The upload, the plan and the download are ordered by events alone.
    void start(sycl_plan& plan, ::sycl::event const& after = {}) {
        auto const uploaded = queue_.copy(values_.data(), in_.get(), values_.size(), after);
        auto const transformed = plan.execute(in_.get(), out_.get(), uploaded);
        downloaded_ = queue_.copy(out_.get(), result_.data(), result_.size(), transformed);
    }

    void expect_right() {
        downloaded_.wait_and_throw();
        signals<double> input{{&cfg_.shape[1], &cfg_.shape[cfg_.dim + 1]},
                              {values_.begin(), values_.end()}};
        auto const exact = oracle_transform(to_problem(cfg_), std::move(input)).values;
        double error = 0;
        double size = 0;
        for (std::size_t i = 0; i < exact.size(); ++i) {
            error += std::norm(exact[i] - std::complex<double>(result_[i]));
            size += std::norm(exact[i]);
        }
        INFO(cfg_);
        CHECK(std::sqrt(error / size) <= error_bound(cfg_));
    }

  private:
    shared_handle<number*> allocate() {
        return {::sycl::malloc_device<number>(values_.size(), queue_),
                [queue = queue_](number* p) { ::sycl::free(p, queue); }};
    }

    configuration cfg_;
    ::sycl::queue queue_;
    std::vector<number> values_;
    std::vector<number> result_ = std::vector<number>(values_.size());
    shared_handle<number*> in_;
    shared_handle<number*> out_;
    ::sycl::event downloaded_;
};

/// Returns the number of kernels that the plan compiled.
std::size_t expect_right(configuration const& cfg, ::sycl::queue const& queue,
                         plan_options options) {
    plan_profile profile;
    options.profile = &profile;
    usm_trial t(cfg, queue);
    {
        auto plan = make_plan(cfg, queue, options);
        t.start(plan);
    }
    t.expect_right();
    return profile.compilations;
}

} // namespace

TEST_CASE("transforms are right on both kinds of queue, and a cache serves the second") {
    ::sycl::queue const unordered;
    ::sycl::queue const ordered(unordered.get_context(), unordered.get_device(),
                                ::sycl::property::queue::in_order{});
    jit_cache_all cache;
    for (char const* descriptor :
         {"scfo5*70", "scbi4x3x5*3", "scfo73*3", "scfi2048*3", "scfo263*3"}) {
        configuration const cfg = parse_fft_descriptor(descriptor);
        CHECK(expect_right(cfg, unordered, {.cache = &cache, .device = small_device()}) > 0);
        CHECK(expect_right(cfg, ordered, {.cache = &cache, .device = small_device()}) == 0);
    }
}

TEST_CASE("executions wait for their events, and take turns with the scratch") {
    ::sycl::queue queue;
    configuration const cfg = parse_fft_descriptor("scfo263*3");
    auto plan = make_plan(cfg, queue, {.device = small_device()});
    REQUIRE(plan.workspace_size() > 0);
    std::array trials{usm_trial(cfg, queue, 1), usm_trial(cfg, queue, 2)};

    std::promise<void> open;
    auto const gate = queue.submit([&](::sycl::handler& group) {
        group.host_task([opened = open.get_future().share()] { opened.wait(); });
    });
    for (usm_trial& t : trials) {
        t.start(plan, gate);
    }
    open.set_value();
    for (usm_trial& t : trials) {
        t.expect_right();
    }
}

TEST_CASE("an empty batch still gives an event") {
    ::sycl::queue const queue;
    auto plan = make_plan(parse_fft_descriptor("scfo8*0"), queue);
    CHECK_NOTHROW(plan.execute(nullptr, nullptr, ::sycl::event()).wait_and_throw());
}

TEST_CASE("warming, bundles and SPIR-V leave nothing to compile") {
    ::sycl::queue const queue;
    configuration const cfg = parse_fft_descriptor("scfo60*9");
    jit_cache_all warmed;
    warm_cache({cfg}, queue, &warmed);
    CHECK(expect_right(cfg, queue, {.cache = &warmed}) == 0);

    auto const bundle =
        pack_aot_bundle({sycl::compile_aot({cfg}, queue.get_context(), queue.get_device())});
    auto const spirv =
        ze::compile_aot({cfg}, "", get_device_info(queue.get_device()), module_format::spirv).image;
    for (auto const& bytes : {bundle, spirv}) {
        aot_module const loaded =
            sycl::create_aot_module(bytes.data(), bytes.size(), module_format::spirv,
                                    queue.get_context(), queue.get_device());
        CHECK(loaded.device_id == get_device_id(queue.get_device()));
        aot_cache cache;
        cache.register_module(loaded);
        CHECK(expect_right(cfg, queue, {.cache = &cache}) == 0);
    }
}

TEST_CASE("a user's own OpenCL C becomes a SYCL kernel") {
    ::sycl::queue queue;
    auto const context = queue.get_context();
    auto const mod = sycl::make_shared_handle(
        sycl::build_native_module("kernel void f(global int* p) { *p = ANSWER; }", context,
                                  queue.get_device(), {"-DANSWER=42"}),
        queue.get_backend());
    auto const kernel =
        sycl::create_kernel(sycl::make_kernel_bundle(mod.get(), true, context), "f");
    int* const answer = ::sycl::malloc_shared<int>(1, queue);
    queue
        .submit([&](::sycl::handler& group) {
            group.set_args(answer);
            group.single_task(kernel);
        })
        .wait_and_throw();
    CHECK(*answer == 42);
    ::sycl::free(answer, queue);
}

} // namespace fftrig::verify
