#include "codegen/cuda_callbacks.hpp"
#include "codegen/dialect.hpp"
#include "fftrig/bad_configuration.hpp"
#include "fftrig/generator.hpp"
#include "fftrig/parser.hpp"
#include "runtime/blueprint.hpp"
#include "tests/random_problems.hpp"
#include "tests/simulation.hpp"

#ifdef FFTRIG_HAS_CUDA
#include "backends/cuda/assembler.hpp"
#endif

#include <catch_compat.hpp>

#include <sstream>

using namespace fftrig;

namespace {

std::string cuda_source(any_transform const& transform, device_info const& device = testing::hopper,
                        u64 architecture = 90) {
    std::vector<ir::function> functions;
    blueprint const planned(transform.get(), testing::default_target(transform, device));
    for (kernel const* const k : planned.schedule.kernels()) {
        functions.push_back(planned.code_of(*k));
    }
    return dialect_for_cuda(architecture).print(functions);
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
    for (char const* descriptor :
         {"scfo1024*99", "dcfo127*99", "scfo101*99", "srfi100*99", "dcfo646*99", "scfo65536",
          "drbo127", "srfo1024:dct2*9999", "scfo4096*999+convolve", "scfo1000*9999+in:f16+out:bf16",
          "drfo2039*9999"}) {
        INFO(descriptor);
        CHECK_THAT(cuda::assemble(cuda_source(parse_problem(descriptor)), 90,
                                  {"-Xptxas=-v", "-verbose", "-no-cache"})
                       .log,
                   ContainsSubstring(" 0 bytes spill stores"));
    }
}

TEST_CASE("a module of many long polynomials stays within its constant memory") {
    problem const p = parse_problem("drfo2039*9999");
    blueprint const planned(p, testing::default_target(p, testing::hopper));
    std::vector functions(99, planned.code_of(*planned.schedule.kernels().at(0)));
    for (std::size_t i = 0; i < functions.size(); ++i) {
        functions[i].name += std::to_string(i);
    }
    std::istringstream lines(dialect_for_cuda(90).print(functions));
    u64 bytes = 0;
    for (std::string line; std::getline(lines, line);) {
        bytes += line.starts_with("  .const") ? 8 * (std::ranges::count(line, ',') + 1) : 0;
    }
    CHECK(bytes > 32768);
    CHECK(bytes <= 65536);
}

TEST_CASE("the assembler takes the PTX of any transform, and NVRTC its CUDA C++") {
    std::mt19937_64 random(5);
    for (int i = 0; i < 12; ++i) {
        configuration cfg = testing::random_configuration(random, u64{1} << 17);
        cfg.callbacks = {};
        INFO(cfg);
        u64 const architecture = i % 2 == 0 ? 80 : 90;
        std::string const source = cuda_source(cfg, testing::hopper, architecture);
        CHECK((source.find("griddepcontrol.wait") != std::string::npos) == (architecture == 90));
        CHECK_FALSE(cuda::assemble(source, architecture).image.empty());
    }
    std::ostringstream joined;
    generate_fft_kernels(joined, {parse_fft_descriptor("srfi65536")}, testing::hopper,
                         source_language::cuda);
    CHECK_FALSE(cuda::compile(joined.str(), 90).image.empty());
    CHECK_THROWS_WITH(cuda::assemble(".version 6.0\nnonsense", 90), ContainsSubstring("line 2"));
}

TEST_CASE("the assembler and NVRTC take each storage type") {
    for (char const* types : {"+in:f16+out:bf16", "+in:bf16+out:f16", "+in:i8", "+in:u8+out:split",
                              "+in:i16+in:split", "+in:u16"}) {
        for (char const* shape : {"scfo20*9", "scfo6x4+convolve"}) {
            any_transform const transform = parse_problem(std::string(shape) + types);
            INFO(transform.to_string());
            CHECK_FALSE(
                cuda::assemble(cuda_source(transform, testing::hopper, 80), 80).image.empty());
            std::ostringstream source;
            generate_fft_kernels(source, std::vector{transform}, testing::hopper,
                                 source_language::cuda);
            CHECK_FALSE(cuda::compile(source.str(), 75).image.empty());
        }
    }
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

TEST_CASE("callbacks on CUDA have every vector type, with its loads, stores and conversions") {
    std::string const source = R"(
        #define WIDTH(N, T) \
            static_assert(sizeof(T##N) == (N == 3 ? 4 : N) * sizeof(T) && alignof(T##N) == sizeof(T##N)); \
            sum += convert_float##N(((global T##N*)in)[i] + vload##N(i, (global T*)in)).s1; \
            vstore##N(convert_##T##N(vload_half##N(i, h) * vloada_half##N(i, h)), i, (global T*)in);
        #define TYPE(T) { WIDTH(2, T) WIDTH(3, T) WIDTH(4, T) WIDTH(8, T) WIDTH(16, T) }
        static_assert(dot((float4)((float2)(1, 2), 3, 4), (float4)(1, 10, 100, 1000)) == 4321);
        static_assert(dot(((int3)(1, 2, 7) << 2 | 1) % 16, (int3)(1, 10, 100)) == 1395);
        static_assert(dot(convert_int2(convert_char2_sat((float2)(-300, 127.5f))), (int2)(1000, 1)) == -127873);
        static_assert(convert_uchar_sat(-1) == 0 && convert_uchar_sat(256u) == 255);
        static_assert(convert_int_sat(3e9f) == 2147483647 && convert_int(-1.75f) == -1);
        static_assert(convert_long_sat(~0UL) == 0x7fffffffffffffff && convert_ulong_sat(-1L) == 0);
        constant float2 table[2] = {{1, 2}, (float2)(3, 4)};
        float2 load(global float2* in, size_t i) {
            global half* h = (global half*)in;
            float sum = vload_half(i, h) + as_float(as_uint((uchar4)(i))) + length((float3)(i));
            TYPE(char) TYPE(uchar) TYPE(short) TYPE(ushort) TYPE(int) TYPE(uint) TYPE(long)
            TYPE(ulong) TYPE(float) TYPE(double)
            return sum * table[i % 2];
        }
        void store(global float2* out, size_t i, float2 v) {
            vstore_half2(v, i, (global half*)out);
            vstore_half_rtz(v.x, i + 64, (global half*)out);
            vstorea_half3_rtp((double3)(convert_double2(v), 0), i + 64, (global half*)out);
            ((global char2*)out)[i + 512] = convert_char2_sat_rte(v);
        })";
    configuration cfg = parse_fft_descriptor("scfo2");
    cfg.callbacks = {source.data(), source.size(), "load", "store"};
    CHECK_FALSE(cuda::compile(cuda_source(cfg), 90).image.empty());
}

TEST_CASE("an architecture that NVRTC has dropped is refused with the cause") {
    CHECK_THROWS_WITH(cuda::compile("", 30), ContainsSubstring("too new for sm_30"));
}
#endif
