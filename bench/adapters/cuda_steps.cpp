#include "cuda_steps.hpp"

#include "adapter_of.hpp"

#include <cuda.h>
#include <nvrtc.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <span>
#include <utility>

namespace fftrig::adapters {
namespace {

using std::to_string;

constexpr unsigned threads = 256;

// Each thread takes WIDTH neighbouring elements, in one access of up to 16 bytes.
constexpr char const* kernel_source = R"(
struct alignas(WIDTH * PARTS * sizeof(real)) packet { real at[WIDTH * PARTS]; };
struct alignas(2 * sizeof(real)) complex { real re, im; };

extern "C" __global__ void step(packet* data, void* other) {
    index const number = (index)blockIdx.x * blockDim.x + threadIdx.x;
    if (number >= COUNT / WIDTH) return;
#if defined(TO_WHOLE)
    ((packet*)other)[place(number * WIDTH) / WIDTH] = data[number];
#elif defined(FROM_WHOLE)
    data[number] = ((packet*)other)[place(number * WIDTH) / WIDTH];
#else
    packet x = data[number];
    for (int i = 0; i < WIDTH; ++i) {
        complex const f = ((complex const*)other)[place(number * WIDTH + i)];
        real const re = x.at[2 * i] * SCALE, im = x.at[2 * i + 1] * SCALE;
        x.at[2 * i] = re * f.re - im * SIGN * f.im;
        x.at[2 * i + 1] = re * SIGN * f.im + im * f.re;
    }
    data[number] = x;
#endif
}
)";

void require_success(int status, char const* call) {
    if (status != 0) {
        throw std::runtime_error(call + (" failed with status " + to_string(status)));
    }
}

std::string to_ptx(std::string const& source) {
    static void* const nvrtc =
        loaded(dlopen(("libnvrtc.so." + to_string(CUDA_VERSION / 1000)).c_str(), RTLD_NOW));
#define FFTRIG_CALL(name, ...)                                                                     \
    require_success(symbol_of<decltype(name)>(nvrtc, #name)(__VA_ARGS__), #name)
    nvrtcProgram program = nullptr;
    std::size_t size = 0;
    FFTRIG_CALL(nvrtcCreateProgram, &program, source.c_str(), nullptr, 0, nullptr, nullptr);
    FFTRIG_CALL(nvrtcCompileProgram, program, 0, nullptr);
    FFTRIG_CALL(nvrtcGetPTXSize, program, &size);
    std::string ptx(size, '\0');
    FFTRIG_CALL(nvrtcGetPTX, program, ptx.data());
    FFTRIG_CALL(nvrtcDestroyProgram, &program);
#undef FFTRIG_CALL
    return ptx;
}

/// Counts the elements of a packed array, and finds each one's place in another.
struct mapping {
    std::string place = "0";
    std::size_t count = 1;

    /// Axes come fastest first.
    void add_axis(std::size_t extent, std::size_t stride) {
        place +=
            " + i / " + to_string(count) + " % " + to_string(extent) + " * " + to_string(stride);
        count *= extent;
    }
};

/// `row` is a number of elements that no packet may cross.
step kernel_step(problem const& p, mapping const& to_other, std::size_t parts, std::size_t row,
                 std::string const& definitions, void* data, void* other) {
    std::size_t width = 16 / (parts * scalar_bytes(p.input_detail.scalar));
    while (row % width != 0) {
        width /= 2;
    }
    bool const is_large = 2 * bins_of(p) * transforms_of(p) >> 31 != 0;
    std::string const ptx = to_ptx(
        definitions + "\n#define WIDTH " + to_string(width) + "\n#define PARTS " +
        to_string(parts) + "\n#define COUNT " + to_string(to_other.count) + "\ntypedef " +
        (p.is_double != 0 ? "double" : "float") + " real;\ntypedef unsigned " +
        (is_large ? "long long" : "int") + " index;\n__device__ index place(index i) { return " +
        to_other.place + "; }" + kernel_source);
    CUmodule code = nullptr;
    require_success(cuModuleLoadDataEx(&code, ptx.c_str(), 0, nullptr, nullptr),
                    "cuModuleLoadDataEx");
    std::shared_ptr<CUmod_st> const owner(code, cuModuleUnload);
    CUfunction kernel = nullptr;
    require_success(cuModuleGetFunction(&kernel, code, "step"), "cuModuleGetFunction");
    auto const groups = static_cast<unsigned>((to_other.count / width + threads - 1) / threads);
    return [owner, kernel, groups, data, other, stream = static_cast<CUstream>(p.queue)]() mutable {
        std::array<void*, 2> arguments = {&data, &other};
        require_success(cuLaunchKernel(kernel, groups, 1, 1, threads, 1, 1, 0, stream,
                                       arguments.data(), nullptr),
                        "cuLaunchKernel");
    };
}

std::ptrdiff_t cut_extent(fftrig_adapter_axis_detail const& detail, bool is_input) {
    return is_input ? detail.input_extent : detail.output_extent;
}

bool is_cut(problem const& p, bool is_input) {
    return std::ranges::any_of(std::span(p.axis_details, p.rank),
                               [&](auto const& each) { return cut_extent(each, is_input) != 0; });
}

/// Enough for any whole array of the problem.
std::shared_ptr<void> zeroed_spectra(problem const& p) {
    std::size_t const bytes =
        bins_of(p) * transforms_of(p) * 2 * scalar_bytes(p.input_detail.scalar);
    CUdeviceptr memory = 0;
    require_success(cuMemAlloc(&memory, bytes), "cuMemAlloc");
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    std::shared_ptr<void> owner(reinterpret_cast<void*>(memory),
                                [memory](void*) { cuMemFree(memory); });
    require_success(cuMemsetD8Async(memory, 0, bytes, static_cast<CUstream>(p.queue)),
                    "cuMemsetD8Async");
    return owner;
}

/// Copies the input into its corner of a whole array, or the output out of its corner.
step resizing_step(problem const& p, bool is_input, void* whole) {
    bool const is_real = is_input ? has_real_input(p) : has_real_output(p);
    mapping to_whole;
    std::size_t stride = 1;
    std::size_t row = 0;
    for (int i = p.rank; i-- > 0;) {
        bool const is_halved = i + 1 == p.rank && p.type != FFTRIG_ADAPTER_C2C && !is_real;
        std::size_t const length = is_halved ? p.axes[i].length / 2 + 1 : p.axes[i].length;
        std::size_t const cut = cut_extent(p.axis_details[i], is_input);
        to_whole.add_axis(cut != 0 ? cut : length, stride);
        row = row == 0 ? std::gcd(cut, length) : row;
        stride *= length;
    }
    to_whole.add_axis(transforms_of(p), stride);
    return kernel_step(p, to_whole, is_real ? 1 : 2, row,
                       is_input ? "#define TO_WHOLE" : "#define FROM_WHOLE",
                       is_input ? p.input : p.output, whole);
}

/// It also divides by the points.
step multiplying_step(problem const& p, void* spectra) {
    mapping to_filter;
    to_filter.add_axis(bins_of(p), 1);
    for (int i = p.batch_rank; i-- > 0;) {
        to_filter.add_axis(p.batch[i].length, p.batch_details[i].filter_stride);
    }
    std::size_t points = 1;
    for (axis const& a : std::span(p.axes, p.rank)) {
        points *= a.length;
    }
    return kernel_step(p, to_filter, 2, to_filter.count,
                       "#define SCALE (real)(1.0 / " + to_string(points) + ")\n#define SIGN " +
                           (p.correlates != 0 ? "-1" : "1"),
                       spectra, p.filter);
}

/// One of the plain transforms inside a problem.
struct plain_part {
    plain_part(problem const& whole, fftrig_adapter_type type, int sign, void* in, void* out)
        : axes(whole.axes, whole.axes + whole.rank), value(whole) {
        value.features = 0;
        value.filter = nullptr;
        value.type = type;
        value.sign = sign;
        value.input = in;
        value.output = out;
        batch.input_stride = batch.output_stride = 1;
        for (std::size_t i = axes.size(); i-- > 0;) {
            auto& [length, input_stride, output_stride] = axes[i];
            auto const extent = [&, whole = length](fftrig_adapter_type halving) {
                return type == halving && i + 1 == axes.size() ? whole / 2 + 1 : whole;
            };
            input_stride =
                std::exchange(batch.input_stride, batch.input_stride * extent(FFTRIG_ADAPTER_C2R));
            output_stride = std::exchange(batch.output_stride,
                                          batch.output_stride * extent(FFTRIG_ADAPTER_R2C));
        }
        batch.length = static_cast<std::ptrdiff_t>(transforms_of(whole));
        std::size_t const real_bytes = batch.length * scalar_bytes(whole.input_detail.scalar);
        value.input_bytes = batch.input_stride * real_bytes * (has_real_input(value) ? 1 : 2);
        value.output_bytes = batch.output_stride * real_bytes * (has_real_output(value) ? 1 : 2);
        value.axes = axes.data();
        value.batch = &batch;
        value.batch_rank = 1;
        value.axis_details = value.batch_details = no_details.data();
    }

    static constexpr std::array<fftrig_adapter_axis_detail, 3> no_details{};
    std::vector<axis> axes;
    axis batch{};
    problem value;
};

} // namespace

step steps_around_plans(problem const& p, plain_planner const& plan) {
    if (p.is_packed == 0 || has(p, FFTRIG_ADAPTER_COSINES_AND_SINES) || p.rank > 3 ||
        has(p, FFTRIG_ADAPTER_NARROW_TYPES) ||
        (has(p, FFTRIG_ADAPTER_PADDING) && p.input == p.output)) {
        throw refusal("around this library, padding and filters take packed arrays of up to three "
                      "axes in single or double precision, and padding runs out of place");
    }
    std::vector<std::shared_ptr<void>> kept;
    std::vector<step> steps;
    auto const whole_array = [&] { return kept.emplace_back(zeroed_spectra(p)).get(); };
    auto const add_plan = [&](fftrig_adapter_type type, int sign, void* in, void* out) {
        auto const part = std::make_shared<plain_part>(p, type, sign, in, out);
        kept.push_back(part);
        steps.push_back(plan(part->value));
    };
    void* const in = is_cut(p, true) ? whole_array() : p.input;
    void* const out = is_cut(p, false) ? whole_array() : p.output;
    if (in != p.input) {
        if (p.type == FFTRIG_ADAPTER_C2R) {
            throw refusal("complex to real would overwrite the zeros");
        }
        steps.push_back(resizing_step(p, true, in));
    }
    if (has(p, FFTRIG_ADAPTER_CONVOLUTION)) {
        bool const is_real = p.type != FFTRIG_ADAPTER_C2C;
        void* const spectra = is_real ? whole_array() : out;
        add_plan(is_real ? FFTRIG_ADAPTER_R2C : p.type, -1, in, spectra);
        steps.push_back(multiplying_step(p, spectra));
        add_plan(is_real ? FFTRIG_ADAPTER_C2R : p.type, 1, spectra, out);
    } else {
        add_plan(p.type, p.sign, in, out);
    }
    if (out != p.output) {
        steps.push_back(resizing_step(p, false, out));
    }
    return [kept, all = in_turn(steps)] { all(); };
}

} // namespace fftrig::adapters
