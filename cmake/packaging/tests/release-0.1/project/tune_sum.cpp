// Tunes a sum of a million numbers. Each launch shrinks the data by a factor that the setting
// decides, so the host must work out how many launches it takes, and how large each one is.
//
// usage: tune-sum [cuda]

#include <fftrig/cl/error.hpp>
#include <fftrig/cl/tune.hpp>
#ifdef FFTRIG_HAS_CUDA
#include <fftrig/cuda/tune.hpp>
#endif

#include <cstdio>
#include <numeric>
#include <string_view>

namespace tune = fftrig::tune;

namespace {

constexpr char const* source = R"(
#ifdef __CUDACC__
extern "C" __global__ void sum(unsigned const* in, unsigned* out, unsigned count, unsigned offset) {
    extern __shared__ unsigned shared[];
    unsigned* partial = shared + offset / sizeof(unsigned);
    unsigned item = threadIdx.x, items = blockDim.x, group = blockIdx.x;
#define BARRIER __syncthreads()
#else
kernel void sum(global uint const* in, global uint* out, uint count, local uint* partial) {
    unsigned item = get_local_id(0), items = get_local_size(0), group = get_group_id(0);
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#endif
    unsigned mine = 0;
    for (unsigned i = 0; i < PER_ITEM; ++i) {
        unsigned at = (group * PER_ITEM + i) * items + item;
        mine += at < count ? in[at] : 0;
    }
    partial[item] = mine;
    BARRIER;
    if (item == 0) {
        for (unsigned i = 1; i < items; ++i) {
            mine += partial[i];
        }
        out[group] = mine;
    }
})";

/// Sums from one buffer into the other and back, until one number is left.
void launch_sum(tune::compute_interface& device) {
    std::size_t const items = device.current_setting()["GROUP"];
    std::size_t const per_group = items * device.current_setting()["PER_ITEM"];
    device.update_argument("partial", tune::local_memory(items * sizeof(unsigned)));

    std::string from = "numbers";
    std::string to = "sums";
    for (std::size_t count = device.buffer_size(from) / sizeof(unsigned); count > 1;) {
        std::size_t const groups = (count + per_group - 1) / per_group;
        device.update_argument("count", tune::scalar(static_cast<unsigned>(count)));
        device.run_kernel_async("sum", device.default_queue(),
                                tune::launch_size{{groups * items}, {items}});
        device.swap_arguments("sum", from, to);
        std::swap(from, to);
        count = groups;
    }
    device.copy_buffer("total", from, sizeof(unsigned));
}

tune::computation sum_of(std::vector<unsigned> const& numbers, fftrig::device_info const& info) {
    tune::computation sum;
    sum.space.add("GROUP", {256, 64}).add("PER_ITEM", {16, 2});
    sum.space.require([info](auto const& s) { return s["GROUP"] <= info.max_work_group_size; });
    sum.arguments = {{"numbers", tune::buffer(numbers)},
                     {"sums", tune::scratch_buffer(numbers.size() * sizeof(unsigned))},
                     {"total", tune::buffer(std::vector{0U})},
                     {"count", tune::scalar(0U)},
                     {"partial", tune::local_memory(0)}};
    sum.make_candidate = [](tune::setting const& s) {
        return tune::candidate{
            {{"sum", s.defines() + source, {}, {"numbers", "sums", "count", "partial"}}},
            launch_sum};
    };
    sum.validate = tune::expect_values(
        "total", std::vector{std::accumulate(numbers.begin(), numbers.end(), 0U)});
    return sum;
}

tune::compute_device open_device([[maybe_unused]] std::string_view back_end) {
#ifdef FFTRIG_HAS_CUDA
    if (back_end == "cuda") {
        return fftrig::cuda::make_compute_device(nullptr);
    }
#endif
    cl_platform_id platform = nullptr;
    cl_device_id id = nullptr;
    cl_int status = CL_SUCCESS;
    FFTRIG_CL_CHECK(clGetPlatformIDs(1, &platform, nullptr));
    FFTRIG_CL_CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &id, nullptr));
    fftrig::shared_handle<cl_context> const context(
        clCreateContext(nullptr, 1, &id, nullptr, nullptr, &status), clReleaseContext);
    FFTRIG_CL_CHECK(status);
    return fftrig::cl::make_compute_device(context.get(), id);
}

} // namespace

int main(int argc, char** argv) try {
    tune::compute_device const device = open_device(argc > 1 ? argv[1] : "opencl");
    std::vector<unsigned> numbers(1'000'003);
    std::iota(numbers.begin(), numbers.end(), 1U);

    tune::tuner tuner(device, sum_of(numbers, device.info()));
    tune::result const best = tuner.tune().value();
    for (tune::result const& r : tuner.results()) {
        std::printf("%-24s %8.1f us  %s %s\n", r.setting.to_string().c_str(), r.seconds * 1e6,
                    to_string(r.status), r.message.c_str());
    }

    // The winner, on other data of another size.
    tuner.run(best.setting, {{"numbers", tune::buffer(std::vector(5000, 3U))}});
    unsigned total = 0;
    tuner.download("total", &total, sizeof(total));
    std::printf("%s wins, and says that 5000 threes make %u\n", best.setting.to_string().c_str(),
                total);
    return total == 15000 ? 0 : 1;
} catch (std::exception const& error) {
    std::fprintf(stderr, "tune-sum: %s\n", error.what());
    return 1;
}
