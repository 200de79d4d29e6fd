#include "verify/tests/algorithms.hpp"
#include "verify/tests/devices.hpp"

#include <fftrig/describe.hpp>
#include <fftrig/jit_cache_all.hpp>
#include <fftrig/parser.hpp>

#include <catch_compat.hpp>

namespace fftrig::verify::tests {
namespace {

// A load that bypasses the callback misses the factor.
constexpr char const* load_with_user_data = R"(
IN load(global IN* in, size_t offset, global void* user) { return in[offset] * (REAL)-2; }
)";

// The plan's output only counts the stores; the result goes to the user's buffer.
constexpr char const* store_with_user_data = R"(
void store(global OUT* out, size_t offset, OUT value, global void* user) {
    ((global REAL*)(out + offset))[0] += 1;
    ((global OUT*)user)[offset] = value;
}
)";

constexpr char const* plain_callbacks = R"(
IN load(global IN* in, size_t offset) { return in[offset] * (REAL)FACTOR; }
void store(global OUT* out, size_t offset, OUT value) { out[offset] = value * (REAL)0.25; }
)";

/// Defines the types that the callbacks above use.
std::string typed(configuration const& cfg, std::string const& body) {
    std::string const real = cfg.fp == precision::f32 ? "float" : "double";
    auto const type = [&](side_layout const& side) { return real + (side.is_complex ? "2" : ""); };
    return "#define REAL " + real + "\n#define IN " + type(input_layout(cfg)) + "\n#define OUT " +
           type(output_layout(cfg)) + "\n" + body;
}

std::unique_ptr<device_plan> plan_with(verifier& v, configuration cfg, std::string const& body,
                                       user_module callbacks,
                                       plan_options const& planning = for_small_device()) {
    std::string const source = typed(cfg, body); // It need not outlive the call.
    callbacks.data = source.data();
    callbacks.length = source.size();
    cfg.callbacks = callbacks;

    return v.dev().make_plan(cfg, planning);
}

configuration scaled(configuration cfg, double scale) {
    cfg.scale = scale;
    return cfg;
}

template <typename Real>
bool counts_one_store_each(device& dev, buffer const& counters, tensor const& out) {
    std::vector<Real> expected(counters.bytes / sizeof(Real));
    for (std::uint64_t element = 0; element < out.size(); ++element) {
        expected[out.offset_of(out.index_of(element))] = 1;
    }
    return download<Real>(dev, counters) == expected;
}

void expect_scaled_by(verifier& v, configuration const& cfg, device_plan& plan, double factor) {
    trial t = v.make_trial(scaled(cfg, factor));
    expect_ok(t.judge([&] { plan.execute(t.input(), t.output()); }), cfg);
}

} // namespace

TEST_CASE("in each algorithm, buffers are touched only through their callbacks", "[callbacks]") {
    on_each_device([](verifier& v) {
        for (auto const& c : algorithm_cases) {
            INFO(c.descriptor);
            configuration cfg = parse_fft_descriptor(c.descriptor);
            cfg.placement = placement::out_of_place;
            auto const plan = plan_with(
                v, cfg, std::string(load_with_user_data) + store_with_user_data,
                {.load_function = "load", .store_function = "store", .takes_user_data = true});

            trial t = v.make_trial(scaled(cfg, -2));
            buffer const counters = v.dev().allocate(t.output().bytes);
            v.dev().fill(counters, 0);
            plan->set_user_data(t.output());
            expect_ok(t.judge([&] { plan->execute(t.input(), counters); }), cfg);
            auto const check = cfg.fp == precision::f32 ? counts_one_store_each<float>
                                                        : counts_one_store_each<double>;
            CHECK(check(v.dev(), counters, tensor(to_problem(cfg), side::out)));
        }
    });
}

TEST_CASE("callbacks work without user data, alone or together, and in place", "[callbacks]") {
    on_each_device([](verifier& v) {
        auto const expect = [&](char const* descriptor, char const* load, char const* store) {
            configuration const cfg = parse_fft_descriptor(descriptor);
            auto const plan = plan_with(v, cfg, std::string("#define FACTOR 2") + plain_callbacks,
                                        {.load_function = load, .store_function = store});
            expect_scaled_by(v, cfg, *plan,
                             (load != nullptr ? 2 : 1) * (store != nullptr ? 0.25 : 1));
        };
        expect("dcfi512*3", "load", "store");
        expect("srfo6x5*3i1,2,13,70o1,1,4,20", "load", nullptr);
        expect("drbi4x3x2*3", nullptr, "store");
        expect("srfi4.263*2", "load", "store"); // Its spectrum is parked in scratch.
    });
}

TEST_CASE("joined passes call a callback at each end", "[callbacks][joined-callbacks]") {
    on_each_device([](verifier& v) {
        device_info const& info = v.dev().description().info;
        for (char const* descriptor : {"scfi65536*90", "drbo512x384*30"}) {
            if (info.handover_cache_size == 0) {
                return;
            }
            configuration const cfg = parse_fft_descriptor(descriptor);
            auto const plan = plan_with(v, cfg, std::string("#define FACTOR 2") + plain_callbacks,
                                        {.load_function = "load", .store_function = "store"}, {});
            CHECK_THAT(describe_passes(cfg, info), ContainsSubstring("in the same launch"));
            expect_scaled_by(v, cfg, *plan, 0.5);
        }
    });
}

TEST_CASE("two callbacks with one name and different bodies are two kernels", "[callbacks]") {
    on_each_device([](verifier& v) {
        configuration const cfg = parse_fft_descriptor("scfo8*3");
        jit_cache_all cache;
        for (int const factor : {2, 4, 2}) {
            auto const plan =
                plan_with(v, cfg, "#define FACTOR " + std::to_string(factor) + plain_callbacks,
                          {.load_function = "load"}, {&cache});
            expect_scaled_by(v, cfg, *plan, factor);
        }
        CHECK(cache.kernel_names().size() == 2);
    });
}

TEST_CASE("a callback's compile error comes back with the log", "[callbacks]") {
    on_each_device([](verifier& v) {
        CHECK_THROWS_WITH(plan_with(v, parse_fft_descriptor("scfo8"),
                                    std::string("#define FACTOR misspelt_name") + plain_callbacks,
                                    {.load_function = "load"}),
                          ContainsSubstring("misspelt_name"));
    });
}

TEST_CASE("a callback on another type than its side's does not compile", "[callbacks]") {
    on_each_device([](verifier& v) {
        std::string const source =
            "float load(global float* in, size_t i) { return in[i]; }\n"
            "void store(global float* out, size_t i, float x) { out[i] = x; }";
        user_module const loads{.load_function = "load"};
        user_module const stores{.store_function = "store"};
        CHECK_NOTHROW(plan_with(v, parse_fft_descriptor("srfo8"), source, loads));
        for (char const* descriptor : {"drfo8", "scfo8"}) {
            CHECK_THROWS_WITH(plan_with(v, parse_fft_descriptor(descriptor), source, loads),
                              ContainsSubstring("compile"));
        }
        CHECK_THROWS_WITH(plan_with(v, parse_fft_descriptor("drbo8"), source, stores),
                          ContainsSubstring("compile"));
    });
}

} // namespace fftrig::verify::tests
