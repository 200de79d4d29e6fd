#include "codegen/cuda_callbacks.hpp"
#include "codegen/dialect.hpp"
#include "codegen/generate.hpp"
#include "fftrig/bad_configuration.hpp"
#include "fftrig/generator.hpp"
#include "fftrig/parser.hpp"
#include "planner/schedule.hpp"
#include "tests/simulation.hpp"

#ifdef FFTRIG_HAS_CUDA
#include "backends/cuda/assembler.hpp"
#endif

#include <catch_compat.hpp>

#include <sstream>

using namespace fftrig;

namespace {

std::string cuda_source(configuration const& cfg, device_info const& device = testing::hopper) {
    std::vector<ir::function> functions;
    for (phase const& p : make_schedule(cfg, device).phases) {
        for (step const& s : p.steps) {
            functions.push_back(generate(s.kernel));
        }
    }
    return dialect_for_cuda(90).print(functions);
}

std::string translated_without_spaces(std::string const& source) {
    std::string text = translate_to_cuda(source);
    std::erase(text, ' ');
    return text;
}

} // namespace

TEST_CASE("vector literals become constructors, and nothing else does") {
    CHECK(translated_without_spaces("return (float2)(a, f(b, c));") == "returnfloat2(a,f(b,c));");
    CHECK(translated_without_spaces("x = ( mine )/* */(1, 2);") == "x=mine/**/(1,2);");
    CHECK(translated_without_spaces("x = (float)(f(a, b));") == "x=(float)(f(a,b));");
    CHECK(translated_without_spaces("if (x) (a, b);") == "if(x)(a,b);");
    CHECK(translated_without_spaces("#define F(x) (x, 0)") == "#defineF(x)(x,0)");
    CHECK(translated_without_spaces("__global float* globally; // global") ==
          "float*globally;//global");
}

TEST_CASE("a processor's schedule is refused for CUDA") {
    CHECK_THROWS_AS(cuda_source(parse_fft_descriptor("scfo8*9"), {1, {8}, 65536, device_type::cpu}),
                    bad_configuration);
}

#ifdef FFTRIG_HAS_CUDA
TEST_CASE("each kind of kernel compiles for Hopper without spilling") {
    for (char const* descriptor : {"scfo1024*99", "dcfo127*99", "scfo101*99", "srfi100*99",
                                   "dcfo646*99", "scfo65536", "drbo127"}) {
        INFO(descriptor);
        CHECK_THAT(cuda::assemble(cuda_source(parse_fft_descriptor(descriptor)), 90,
                                  {"-Xptxas=-v", "-verbose", "-no-cache"})
                       .log,
                   ContainsSubstring(" 0 bytes spill stores"));
    }
}

TEST_CASE("the assembler takes the PTX of any transform, and NVRTC its CUDA C++") {
    std::mt19937_64 random(5);
    for (int i = 0; i < 12; ++i) {
        configuration cfg = testing::random_configuration(random, u64{1} << 17);
        cfg.callbacks = {};
        INFO(cfg);
        CHECK_FALSE(cuda::assemble(cuda_source(cfg), 80).image.empty());
    }
    std::ostringstream joined;
    generate_fft_kernels(joined, {parse_fft_descriptor("srfi65536")}, testing::hopper,
                         source_language::cuda);
    CHECK_FALSE(cuda::compile(joined.str(), 90).image.empty());
    CHECK_THROWS_WITH(cuda::assemble(".version 6.0\nnonsense", 90), ContainsSubstring("line 2"));
}

TEST_CASE("the documented subset of OpenCL C compiles for CUDA") {
    std::string const source = R"(
        constant float gain[2] = {1.0f, 2.0f};
        typedef struct { uint count; float2 bias; } state;
        static inline float2 turn(float2 v) { return (float2)(-v.s1, v.s0); }
        float2 load(__global float2* in, size_t i, global void* user) {
            global state* s = (global state*)user;
            float2 v = convert_float2(((global short2*)in)[i]) + vload2(i, (global float*)in);
            float c, sine = sincos(M_PI_F * i, &c);
            v *= clamp(mad(c, sine, cospi(c)), 0.0f, 1.0f) * gain[i % 2];
            return 2 * turn(v) / length(v) - s->bias * dot(v, v) + (float2)(fabs(exp(c)));
        }
        void store(global float2* out, size_t i, float2 v, global void* user) {
            atomic_inc(&((global state*)user)->count);
            vstore2(-v, min((ulong)i, 7UL), (global float*)out);
        })";
    configuration cfg = parse_fft_descriptor("scfo8");
    cfg.callbacks = {source.data(), source.size(), "load", "store", kernel_language::opencl_c,
                     true};
    CHECK_FALSE(cuda::compile(cuda_source(cfg), 90).image.empty());

    std::string const swizzle = "float2 load(global float2* in, size_t i) {\n return in[i].yx; }";
    cfg.callbacks = {swizzle.data(), swizzle.size(), "load"};
    CHECK_THROWS_WITH(cuda::compile(cuda_source(cfg), 90), ContainsSubstring("callbacks(2)"));

    std::string const hidden = "#define PARTS 1.0f, 2.0f\nfloat2 load(global float2* in, size_t i) "
                               "{ return (float2)(PARTS); }";
    cfg.callbacks = {hidden.data(), hidden.size(), "load"};
    CHECK_THROWS_WITH(cuda::compile(cuda_source(cfg), 90), ContainsSubstring("no effect"));
}
#endif
