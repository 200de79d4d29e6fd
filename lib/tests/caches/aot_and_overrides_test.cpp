#include "fftrig/bad_configuration.hpp"
#include "fftrig/generator.hpp"
#include "fftrig/text_file.hpp"
#include "offline/aot.hpp"
#include "tests/caches/counting_device.hpp"
#include "tests/caches/sandbox.hpp"

#include <catch_compat.hpp>

#include <numeric>
#include <random>
#include <sstream>

namespace fftrig::tests {
namespace {

using bytes = std::vector<std::uint8_t>;

struct fixture : clean_environment {
    aot_cache cache_of(bytes const& bundle) {
        aot_cache cache;
        cache.register_module(load_aot_bundle(bundle, dev));
        return cache;
    }

    temporary_folder folder;
    counting_device dev;
    override_store store;
};

kernel_override hand_written(std::string const& name) {
    return {source_language::opencl_c, name + "() {}\n", name, {plan_pointer::in}};
}

} // namespace

TEST_CASE_METHOD(fixture,
                 "a bundle serves every batch on its architectures, and says why it misses") {
    std::vector const cfgs = {parse_fft_descriptor("scfo8"), parse_fft_descriptor("drfi3.20011")};
    std::vector<aot_binary> binaries;
    for (char const* model : {"first", "second"}) {
        dev.model = model;
        binaries.push_back(compile_aot(cfgs, dev));
    }
    bytes const bundle = pack_aot_bundle(binaries);
    aot_cache cache = cache_of(bundle);
    for (char const* descriptor : {"scfo8*2", "scfo8*3000000", "drfi3.20011", "drfi3.20011*100"}) {
        CHECK(dev.cost_of(descriptor, &cache) == 0);
    }
    CHECK(dev.cost_of("scfo9", &cache) == 1);

    scoped_variable const policy("FFTRIG_JIT", "forbid");
    std::string const refusal = error_of([&] { dev.plan("scfo9*4", &cache); });
    CHECK(refusal.starts_with("scfo9*4: FFTRIG_JIT forbids"));
    CHECK(mentions(refusal, "other transforms"));
    CHECK(mentions(error_of([&] { counting_device(2).plan("scfo8", &cache); }),
                   "another device or context"));
    dev.model = "third";
    cache = cache_of(bundle);
    CHECK(mentions(error_of([&] { dev.plan("scfo8", &cache); }),
                   "loads on 'third'; it holds 'first', 'second'"));
}

TEST_CASE_METHOD(
    fixture, "a bundle serves whatever verifies, at any scale, and names callbacks as a cause") {
    configuration either{1, {1, 64, 100}, precision::f32, direction::forward, transform_type::r2c};
    either.set_strides_default(false);
    configuration interleaved = parse_fft_descriptor("scfo64*2i1,2,1o1,2,1");
    aot_cache cache =
        cache_of(pack_aot_bundle({compile_aot(std::vector{interleaved, either}, dev)}));
    scoped_variable const policy("FFTRIG_JIT", "forbid");
    for (std::size_t const batch_count : {1, 2, 64, 65}) {
        either.shape[2] = batch_count; // With K = 1 alone, these strides allow it to run in place.
        CHECK_NOTHROW(dev.plan(either, &cache));
    }
    interleaved.normalization = normalization::by_points;
    CHECK_NOTHROW(dev.plan(interleaved, &cache));
    interleaved.callbacks = {" ", 1, "load"};
    CHECK(mentions(error_of([&] { dev.plan(interleaved, &cache); }), "it has callbacks"));
}

TEST_CASE("a bundle of any version can be read, but not with any byte changed or missing") {
    std::string const version = GENERATE("1", "2");
    std::string const file = contents_of(FFTRIG_TEST_DATA "/bundle-v" + version + ".aot");
    bytes const intact(file.begin(), file.end());
    auto const binaries = unpack_aot_bundle(intact.data(), intact.size());
    REQUIRE(binaries.size() == 2);
    CHECK(binaries[0].architecture == "sm_90");
    CHECK(binaries[0].kernel_names == std::vector<std::string>{"a", "b"});
    CHECK(binaries[1].format == module_format::spirv);
    CHECK(binaries[1].image == bytes{4, 5});
    CHECK((pack_aot_bundle(binaries) == intact) == (version == "2"));

    for (std::size_t at = 0; at < intact.size(); ++at) {
        bytes damaged = intact;
        damaged[at] ^= 1U << at % 8;
        CHECK_THROWS_AS(unpack_aot_bundle(damaged.data(), damaged.size()), std::runtime_error);
        CHECK_THROWS_AS(unpack_aot_bundle(intact.data(), at), std::runtime_error);
    }
}

TEST_CASE_METHOD(fixture,
                 "a plan is made again if the driver allows its kernel less than the device") {
    dev.most_threads = 64;
    dev.reserved_local_bytes = 1000;
    auto const plan = dev.plan("scfo4096*100", nullptr);
    int launches = 0;
    for_each_launch(*plan, *dev.make_queue(false), false, [&](launch const& work) {
        CHECK(work.block[0] <= 64);
        CHECK(work.local_bytes <= 32768 - 1000);
        ++launches;
    });
    CHECK(launches > 1); // Without the reserve, it just fits one pass.
}

TEST_CASE_METHOD(fixture, "an override serves its own descriptor, while the store is enabled") {
    auto const runs = [&](char const* descriptor, char const* name) {
        return launched_by(dev.plan(descriptor, &store)).starts_with(name);
    };
    store.register_kernel(parse_fft_descriptor("scfo8*3"), hand_written("first"));
    CHECK(dev.cost_of("scfo8*3", &store) == 1); // Nothing is generated beside it.
    CHECK(runs("scfo8*3", "first"));
    for (char const* other : {"scfo8*4", "scbo8*3", "dcfo8*3", "scfo8*3i1,1,9"}) {
        CHECK_FALSE(runs(other, "first"));
    }
    store.register_kernel(parse_fft_descriptor("scfo8*3"), hand_written("second"));
    CHECK(store.size() == 1);
    store.disable();
    CHECK_FALSE(runs("scfo8*3", "second"));
    store.enable();
    CHECK(runs("scfo8*3", "second"));

    configuration either{1, {1, 8, 3}, precision::f32};
    auto const both_ways = dev.plan(either, &store);
    CHECK(launched_by(both_ways, false).starts_with("second"));
    CHECK(mentions(launched_by(both_ways, true), "fftrig_c2c"));
    either.scale = 2;
    CHECK(mentions(launched_by(dev.plan(either, &store)), "fftrig_c2c"));
    CHECK_THROWS_AS(store.register_kernel(either, hand_written("scaled")), bad_configuration);

    store.clear();
    CHECK_FALSE(runs("scfo8*3", "second"));
}

TEST_CASE_METHOD(fixture, "overrides come back from a file as they were") {
    kernel_override const written{
        source_language::cuda,
        "#define A 1 // é\nEND\n\n  transform k\n",
        "k",
        {plan_pointer::out, plan_pointer::user, 7U, ~std::uint64_t{0}, 0.1F, -1e-300},
        {4, 3, 2},
        {8, 2, 1},
        512};
    store.register_kernel(parse_fft_descriptor("drbo4.5x6*7"), written);
    store.save(folder / "saved");
    override_store loaded;
    loaded.load(folder / "saved");
    auto const read = loaded.find_override("drbo4.5x6*7", source_language::cuda);
    REQUIRE(read);
    CHECK(read->source == written.source);
    CHECK((read->parameters == written.parameters));
    CHECK(read->grid == written.grid);
    CHECK(read->block == written.block);
    CHECK(read->shared_bytes == 512);
    CHECK_FALSE(loaded.find_override("drbo4.5x6*7", source_language::opencl_c));
}

TEST_CASE_METHOD(fixture, "an override's source may be named as a shell or a desktop would") {
    write_file(folder / "my kernel.cl", "k() {}\n");
    for (std::string const source : {"my kernel.cl", "<< EOF\nk() {}\nEOF"}) {
        write_file(folder / "typed",
                   "fftrig-overrides 1\ntransform scfo2\nlanguage opencl\nkernel k\n"
                   "parameters in\ngrid 1\nblock 1\nsource " +
                       source);
        override_store loaded;
        loaded.load(folder / "typed");
        CHECK(loaded.find_override("scfo2", source_language::opencl_c)->source == "k() {}\n");
    }
}

TEST_CASE_METHOD(fixture, "a bad override file names its line, and adds nothing") {
    std::string const good = contents_of(FFTRIG_TEST_DATA "/overrides-v1.txt");
    auto const fault_with = [&](std::string const& from, std::string const& to) {
        std::string text = good;
        write_file(folder / "o", text.replace(text.rfind(from), from.size(), to));
        return error_of([&] { store.load(folder / "o"); }).substr(folder.path().size());
    };
    CHECK(fault_with("overrides 1", "overrides 2") == "/o:1: expected format version 1, not '2'");
    CHECK(fault_with("grid 5 2", "grid -5").starts_with("/o:22: expected a whole number"));
    CHECK(
        fault_with("grid 5 2", "grid 0").starts_with("/o:18: scfo2*100: an override needs a grid"));
    CHECK(fault_with("grid 5 2", "") == "/o:18: the override lacks a line for 'grid'");
    CHECK(fault_with("grid 5 2", "block 1") == "/o:23: 'block' comes twice in one override");
    CHECK(fault_with("in out", "in sideways").starts_with("/o:21: expected in, out, user"));
    CHECK(fault_with("\nEND", "") == "/o:24: no line 'END' ends the source");
    CHECK(store.size() == 0);
    store.load(FFTRIG_TEST_DATA "/overrides-v1.txt");
    CHECK(store.size() == 2);
}

TEST_CASE("the direct generators describe their kernels, and refuse what does not fit") {
    device_info const info = parse_device_info("{1024, {16, 32}, 131072, gpu}");
    std::mt19937 random(3);
    for (int round = 0; round < 30; ++round) {
        int const n = 1 + static_cast<int>(random() % 700);
        bool const real = round % 2 == 0;
        auto const cfg = parse_fft_descriptor((real ? "srfo3." : "dcbi") + std::to_string(n));
        auto const c = configure_factor2_slm_fft(cfg, info);
        CHECK(std::accumulate(c.factorization.begin(), c.factorization.end(), 1,
                              std::multiplies()) == (real && n % 2 == 0 ? n / 2 : n));
        CHECK(c.inplace_unsupported == real);
    }
    auto small = configure_small_batch_fft(parse_fft_descriptor("scfi16.61*100"), info);
    std::ostringstream source;
    generate_small_batch_fft(source, small);
    CHECK(mentions(source.str(), "void " + small.identifier() + '('));
    CHECK_FALSE(mentions(source.str(), "tables +"));
    ++small.Kb;
    CHECK_THROWS_AS(generate_small_batch_fft(source, small), bad_configuration);
    for (char const* unfit : {"scfo1000000", "scfo8x8"}) {
        CHECK_THROWS_AS(configure_small_batch_fft(parse_fft_descriptor(unfit), info),
                        bad_configuration);
        CHECK_THROWS_AS(configure_factor2_slm_fft(parse_fft_descriptor(unfit), info),
                        bad_configuration);
    }
}

} // namespace fftrig::tests
