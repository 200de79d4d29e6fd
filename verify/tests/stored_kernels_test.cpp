#include "harness/device/catalogue.hpp"
#include "lib/tests/caches/sandbox.hpp"
#include "verify/tests/devices.hpp"

#include <fftrig/disk_cache.hpp>
#include <fftrig/generator.hpp>
#include <fftrig/jit_cache_all.hpp>
#include <fftrig/kernel_override.hpp>
#include <fftrig/layered_cache.hpp>
#include <fftrig/parser.hpp>

#include <catch_compat.hpp>
#ifdef FFTRIG_HAS_CUDA
#include <fftrig/cuda/online_compiler.hpp>
#endif

namespace fftrig::verify::tests {
namespace {

using namespace fftrig::tests;

/// Returns how many compilations the right result took.
std::size_t compilations_for(verifier& v, char const* descriptor, jit_cache& cache) {
    plan_profile profile;
    expect_right(v, parse_fft_descriptor(descriptor), {.cache = &cache, .profile = &profile});
    return profile.compilations;
}

/// Does `scfo2*100`, on a grid of two dimensions.
kernel_override sums_and_differences(source_language language) {
    std::string const opening = language == source_language::cuda ? R"(
extern "C" __global__ void pairs(float* in, float* out, unsigned count) {
    unsigned k = threadIdx.x + blockDim.x * (blockIdx.x + gridDim.x * blockIdx.y);)"
                                                                  : R"(
kernel void pairs(global float* in, global float* out, unsigned count) {
    unsigned k = get_global_id(0) + get_global_size(0) * get_global_id(1);)";
    std::string const rest = R"(
    for (unsigned i = 4 * k; k < count && i < 4 * k + 2; ++i) {
        out[i] = in[i] + in[i + 2];
        out[i + 2] = in[i] - in[i + 2];
    }
})";
    return {language,  opening + rest, "pairs", {plan_pointer::in, plan_pointer::out, 100U},
            {5, 2, 1}, {16, 1, 1}};
}

/// Launches a direct generator's kernel as docs/caching.md says, with the tables as user data.
template <typename Config>
void expect_launch_is_right(verifier& v, configuration const& cfg, Config const& c,
                            std::string const& source, std::vector<std::byte> tables) {
    std::uint64_t const k = cfg.shape[2];
    std::uint64_t const zero = 0;
    auto const user = plan_pointer::user;
    override_store store;
    store.register_kernel(cfg, {source_language::opencl_c,
                                source,
                                c.identifier(),
                                {plan_pointer::in, plan_pointer::out, user, user, user, user, user,
                                 zero, zero, zero, k},
                                {(c.M + c.Mb - 1) / c.Mb * ((k + c.Kb - 1) / c.Kb), 1, 1},
                                {c.work_group_size, 1, 1}});
    tables.resize(tables.size() + 1); // A buffer cannot be empty.
    buffer const on_device = v.dev().allocate(tables.size());
    upload(v.dev(), on_device, tables);
    auto const plan = v.dev().make_plan(cfg, {&store});
    plan->set_user_data(on_device);
    REQUIRE(mentions(plan->describe(), c.identifier()));
    trial t = v.make_trial(cfg);
    expect_ok(t.judge([&] { plan->execute(t.input(), t.output()); }), cfg);
}

} // namespace

TEST_CASE_METHOD(clean_environment,
                 "a warmed folder gives right results in another context, damaged or not",
                 "[stored]") {
    on_each_device([](verifier& v) {
        temporary_folder const folder;
        disk_cache disk(folder.path());
        v.dev().warm_cache({parse_fft_descriptor("scfo8"), parse_fft_descriptor("srfo60")}, &disk);

        verifier other(open_device(v.dev().description().id));
        jit_cache_all memory;
        layered_cache both{&memory, &disk};
        for (verifier* each : {&other, &v, &other}) {
            CHECK(compilations_for(*each, "srfo60*7", both) == 0);
        }
        CHECK(memory.counts().hits >= 1); // On CUDA the two share the primary context.
        CHECK(compilations_for(v, "scfo8*100000", disk) == 0);

        for (auto const& file : folder.files()) {
            std::filesystem::resize_file(file, std::filesystem::file_size(file) / 2);
        }
        CHECK(compilations_for(v, "scfo8*5", disk) == 1);
        CHECK(compilations_for(v, "scfo8*5", disk) == 0);
    });
}

TEST_CASE_METHOD(clean_environment,
                 "an AOT module gives right results, and a miss falls back to JIT", "[stored]") {
    on_each_device([](verifier& v) {
        aot_binary const foreign{"another device", module_format::native, {"k"}, {1, 2, 3}};
        auto bundle = pack_aot_bundle(
            {foreign,
             v.dev().compile_aot({parse_fft_descriptor("scfo8"), parse_fft_descriptor("srfo60")})});
        aot_cache cache;
        cache.register_module(v.dev().create_aot_module(bundle));
        CHECK(compilations_for(v, "scfo8*100000", cache) == 0);
        CHECK(compilations_for(v, "srfo60*7", cache) == 0);
        CHECK(compilations_for(v, "scfo2*100", cache) == 1);

        CHECK_FALSE(v.dev().create_aot_module(pack_aot_bundle({foreign})).mod);
        for (std::size_t const at : {bundle.size() / 2, std::size_t{0}}) {
            bundle[at] ^= 1U;
            CHECK_THROWS_AS(v.dev().create_aot_module(bundle), std::runtime_error);
        }
    });
}

TEST_CASE_METHOD(clean_environment, "the override is what runs, be it right or wrong", "[stored]") {
    on_each_device([](verifier& v) {
        configuration const cfg = parse_fft_descriptor("scfo2*100");
        kernel_override written = sums_and_differences(v.dev().description().language());
        override_store store;
        store.register_kernel(cfg, written);
        expect_right(v, cfg, {&store});

        written.parameters.back() = 99U;
        store.register_kernel(cfg, written);
        CHECK(v.verify(cfg, {&store}).status == status::wrong);
        written.block = {1024, 1024, 1};
        store.register_kernel(cfg, written);
        CHECK(v.verify(cfg, {&store}).status == status::unsupported);
    });
}

TEST_CASE_METHOD(clean_environment, "what is generated with no device is what a plan needs",
                 "[stored]") {
    on_each_device([](verifier& v) {
        device_description const& dev = v.dev().description();
#ifdef FFTRIG_HAS_CUDA
        if (dev.back_end() == "cuda") {
            auto const architecture =
                v.dev().compile_aot({parse_fft_descriptor("scfo2")}).architecture;
            CHECK(cuda::architecture_info(std::stoul(architecture.substr(3))) == dev.info);
        }
#endif
        configuration const cfg = parse_fft_descriptor("scfo8*5");
        std::ostringstream source;
        auto const names = generate_fft_kernels(source, {cfg, cfg}, dev.info, dev.language());
        auto const bundle =
            pack_aot_bundle({{v.dev().compile_aot({cfg}).architecture, module_format::native, names,
                              v.dev().compile_to_native(source.str())}});
        aot_cache cache;
        cache.register_module(v.dev().create_aot_module(bundle));
        CHECK(names.size() <= (dev.info.type == device_type::cpu ? 1 : 5)); // For each class.
        for (char const* each :
             {"scfo8*5", "scfo8*500", "scfo8*50000", "scfo8*500000", "scfo8*700000"}) {
            CHECK(compilations_for(v, each, cache) == 0);
        }
    });
}

TEST_CASE_METHOD(clean_environment, "the direct generators' kernels are right",
                 "[stored][direct-generators]") {
    on_each_device([](verifier& v) {
        if (v.dev().description().language() != source_language::opencl_c) {
            return;
        }
        device_info const gpu{256, {32}, 32768, device_type::gpu};
        std::ostringstream source;
        configuration cfg = parse_fft_descriptor("scfo5.12*37");
        auto const small = configure_small_batch_fft(cfg, gpu);
        generate_small_batch_fft(source, small);
        expect_launch_is_right(v, cfg, small, source.str(), {});

        source.str("");
        cfg = parse_fft_descriptor("srfo3.100*37");
        auto const large = configure_factor2_slm_fft(cfg, gpu);
        generate_factor2_slm_fft(source, large);
        expect_launch_is_right(v, cfg, large, source.str(), kernel_tables(large));
    });
}

} // namespace fftrig::verify::tests
