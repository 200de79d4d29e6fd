#define CL_TARGET_OPENCL_VERSION 120
#include <fftrig/fftrig.h>

#include <CL/cl.h>
#include <catch_compat.hpp>
#include <sys/wait.h>
#include <unistd.h>

#include <complex>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <future>
#include <numbers>

namespace {

using number = std::complex<double>;
using numbers = std::vector<number>;

void require(fftrig_status status) {
    INFO(fftrig_last_error());
    REQUIRE(status == FFTRIG_SUCCESS);
}

void expect_refusal(fftrig_status status, fftrig_status wanted, char const* cause) {
    CHECK(status == wanted);
    CHECK_THAT(fftrig_last_error(), ContainsSubstring(cause));
}

struct opened {
    explicit opened(char const* name = nullptr) { require(fftrig_device_open(&device, name)); }
    opened(opened const&) = delete;
    opened& operator=(opened const&) = delete;
    ~opened() {
        fftrig_device_close(device);
        fftrig_plan_destroy(plan);
    }

    fftrig_status parse(char const* descriptor, unsigned flags = 0) {
        fftrig_plan_destroy(plan);
        return fftrig_plan_parse(&plan, device, descriptor, flags);
    }

    fftrig_device device = nullptr;
    fftrig_plan plan = nullptr;
};

numbers ramp(std::size_t count) {
    numbers x;
    for (std::size_t i = 0; i < count; ++i) {
        x.emplace_back(i * i % 7, i % 3);
    }
    return x;
}

numbers by_definition(numbers const& x) {
    numbers y(x.size());
    for (std::size_t i = 0; i < x.size() * x.size(); ++i) {
        std::size_t const k = i / x.size();
        y[k] += x[i % x.size()] *
                std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(k * i % x.size()) /
                                    static_cast<double>(x.size()));
    }
    return y;
}

bool are_close(numbers const& a, numbers const& b) {
    return std::ranges::equal(a, b, [](number x, number y) { return std::abs(x - y) < 1e-11; });
}

fftrig_options no_options() {
    fftrig_options options{};
    options.size = sizeof(options);
    return options;
}

constexpr std::int64_t twelve = 12;
constexpr int first_axis = 0;

fftrig_spec row_of_twelve() {
    fftrig_spec spec{};
    spec.size = sizeof(spec);
    spec.rank = spec.axis_count = 1;
    spec.shape = &twelve;
    spec.axes = &first_axis;
    spec.input = FFTRIG_COMPLEX128;
    return spec;
}

} // namespace

TEST_CASE("a plan runs on buffers of the API, with an offset") {
    opened on;
    require(on.parse("dcfo12"));
    CHECK(fftrig_plan_descriptor(on.plan) == std::string("dcfo12"));
    CHECK_THAT(fftrig_plan_passes(on.plan), ContainsSubstring("1 pass"));
    numbers x = ramp(24);
    void* data = nullptr;
    require(fftrig_allocate(on.device, &data, 24 * sizeof(number)));
    require(fftrig_upload(on.device, data, x.data(), 24 * sizeof(number)));
    fftrig_options options = no_options();
    options.output_offset = 12 * sizeof(number);
    require(fftrig_execute(on.plan, nullptr, data, data, &options));
    require(fftrig_download(on.device, x.data(), data, 24 * sizeof(number)));
    CHECK(are_close({x.begin() + 12, x.end()}, by_definition(ramp(12))));
    require(fftrig_free(on.device, data));
    expect_refusal(fftrig_free(on.device, data), FFTRIG_BAD_ARGUMENT, "not one of fftrig_allocate");
}

TEST_CASE("a plan runs in a context and on a queue of the user") {
    cl_platform_id platform = nullptr;
    cl_device_id id = nullptr;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &id, nullptr);
    cl_context context = clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, id, 0, nullptr);
    numbers x = ramp(12);
    cl_mem data =
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 12 * sizeof(number), x.data(), nullptr);

    opened on;
    fftrig_device_close(on.device);
    require(fftrig_device_wrap(&on.device, "opencl", context, id));
    require(on.parse("dcfi12"));
    require(fftrig_execute(on.plan, queue, data, data, nullptr));
    require(fftrig_finish(on.device, queue));
    clEnqueueReadBuffer(queue, data, CL_TRUE, 0, 12 * sizeof(number), x.data(), 0, nullptr,
                        nullptr);
    CHECK(are_close(x, by_definition(ramp(12))));
    require(on.parse("dcfi12*2"));
    expect_refusal(fftrig_execute(on.plan, queue, data, data, nullptr), FFTRIG_BAD_ARGUMENT,
                   "has 192 bytes");
    clReleaseMemObject(data);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

TEST_CASE("the host's arrays keep their gaps, and may be reversed, split, shared or filtered") {
    opened on;
    numbers const x = ramp(12);
    numbers const spectrum = by_definition(x);

    require(on.parse("dcfo12i1,-1,12o1,2,24"));
    numbers const reversed(x.rbegin(), x.rend());
    numbers spread(24, 7);
    require(fftrig_execute_host(on.plan, &reversed.back(), spread.data(), nullptr));
    for (std::size_t i = 0; i < 24; ++i) {
        CHECK(std::abs(spread[i] - (i % 2 == 0 ? spectrum[i / 2] : 7)) < 1e-11);
    }

    require(on.parse("dcfi12i1,2,24o1,2,24+in:split+out:split"));
    numbers both = x;
    auto* const parts = reinterpret_cast<double*>(both.data());
    fftrig_options options = no_options();
    options.input_imaginary = options.output_imaginary = parts + 1;
    require(fftrig_execute_host(on.plan, parts, parts, &options));
    CHECK(are_close(both, spectrum));

    require(on.parse("dcfo12+convolve", FFTRIG_EXTERNAL_WORKSPACE));
    numbers impulse(12);
    impulse[0] = 1;
    expect_refusal(fftrig_execute_host(on.plan, impulse.data(), both.data(), nullptr),
                   FFTRIG_BAD_ARGUMENT, "filter is null");
    options = no_options();
    options.filter = spectrum.data();
    require(fftrig_execute_host(on.plan, impulse.data(), both.data(), &options));
    CHECK(are_close(both, x));
}

TEST_CASE("threads share a plan, and each has its own message") {
    opened on;
    require(on.parse("dcfi12"));
    std::vector<std::future<bool>> results(4);
    for (int thread = 0; auto& result : results) {
        result =
            std::async(std::launch::async, [&, name = "opencl:" + std::to_string(90 + thread++)] {
                fftrig_device none = nullptr;
                bool holds = fftrig_device_open(&none, name.c_str()) == FFTRIG_NO_DEVICE;
                for (int i = 0; i < 20; ++i) {
                    numbers x = ramp(12);
                    holds = fftrig_execute_host(on.plan, x.data(), x.data(), nullptr) ==
                                FFTRIG_SUCCESS &&
                            holds && are_close(x, by_definition(ramp(12)));
                }
                return holds && std::string(fftrig_last_error()).find(name) != std::string::npos;
            });
    }
    for (auto& result : results) {
        CHECK(result.get());
    }
}

TEST_CASE("threads whose outputs interleave keep each other's results") {
    constexpr std::size_t rows = 2000;
    opened on;
    require(on.parse("dcfo12*2000o1,2,24"));
    numbers const x = ramp(12 * rows);
    numbers alone(24 * rows);
    require(fftrig_execute_host(on.plan, x.data(), alone.data(), nullptr));
    require(fftrig_execute_host(on.plan, x.data(), alone.data() + 1, nullptr));
    for (int round = 0; round < 100; ++round) {
        numbers together(alone.size());
        auto other = std::async(std::launch::async, fftrig_execute_host, on.plan, x.data(),
                                together.data() + 1, nullptr);
        require(fftrig_execute_host(on.plan, x.data(), together.data(), nullptr));
        require(other.get());
        REQUIRE((together == alone));
    }
}

TEST_CASE("each fault is a status with a cause") {
    opened on;
    auto const refusal = [&](auto change, fftrig_status status, char const* cause) {
        fftrig_spec spec = row_of_twelve();
        change(spec);
        fftrig_plan plan = nullptr;
        expect_refusal(fftrig_plan_create(&plan, on.device, &spec, 0), status, cause);
    };
    static constexpr std::int64_t negative = -4;
    static constexpr int no_kind = 9;
    refusal([](fftrig_spec& s) { s.size = 0; }, FFTRIG_BAD_ARGUMENT, "spec.size is 0");
    refusal([](fftrig_spec& s) { s.shape = nullptr; }, FFTRIG_BAD_TRANSFORM, "shape is empty");
    refusal([](fftrig_spec& s) { s.shape = &negative; }, FFTRIG_BAD_TRANSFORM, "-4 is negative");
    refusal([](fftrig_spec& s) { s.rank = -1; }, FFTRIG_BAD_TRANSFORM, "out of range");
    refusal([](fftrig_spec& s) { s.input = 0; }, FFTRIG_BAD_TRANSFORM, "input is not set");
    refusal([](fftrig_spec& s) { s.output = -1; }, FFTRIG_BAD_TRANSFORM, "dtype");
    refusal([](fftrig_spec& s) { s.channel_axis_count = 1; }, FFTRIG_BAD_ARGUMENT, "channel_axes");
    refusal([](fftrig_spec& s) { s.direction = 2; }, FFTRIG_BAD_TRANSFORM, "direction");
    refusal([](fftrig_spec& s) { s.placement = 4; }, FFTRIG_BAD_TRANSFORM, "placement");
    refusal([](fftrig_spec& s) { s.kinds = &no_kind; }, FFTRIG_BAD_TRANSFORM, "kinds");
    refusal([](fftrig_spec& s) { s.callback_source = s.load_function = "nonsense"; },
            FFTRIG_FAILURE, "nonsense");

    expect_refusal(on.parse("scfo8*"), FFTRIG_BAD_TRANSFORM, "batch count");
    CHECK(on.plan == nullptr);
    expect_refusal(on.parse(nullptr), FFTRIG_BAD_ARGUMENT, "descriptor is null");
    expect_refusal(on.parse("scfo8", 2), FFTRIG_BAD_ARGUMENT, "flags");
    expect_refusal(fftrig_execute(nullptr, nullptr, nullptr, nullptr, nullptr), FFTRIG_BAD_ARGUMENT,
                   "plan is null");
    expect_refusal(fftrig_finish(nullptr, nullptr), FFTRIG_BAD_ARGUMENT, "device is null");
    expect_refusal(fftrig_device_add_bundle(on.device, "junk", 4), FFTRIG_FAILURE, "bundle");
    expect_refusal(fftrig_device_set_tuning(on.device, "missing.txt"), FFTRIG_FAILURE,
                   "missing.txt");
    void* buffer = nullptr;
    expect_refusal(fftrig_allocate(on.device, &buffer, SIZE_MAX), FFTRIG_OUT_OF_MEMORY,
                   "free memory");
    fftrig_device other = nullptr;
    expect_refusal(fftrig_device_wrap(&other, "hip", nullptr, nullptr), FFTRIG_NO_DEVICE, "'hip'");
    CHECK(fftrig_plan_workspace_bytes(nullptr) + std::string(fftrig_plan_passes(nullptr)).size() ==
          0);
}

TEST_CASE("the struct of a later header is taken unless it sets a new member") {
    opened on;
    struct {
        fftrig_spec known;
        std::int64_t added;
    } later = {row_of_twelve(), 1};
    later.known.size = sizeof(later);
    expect_refusal(fftrig_plan_create(&on.plan, on.device, &later.known, 0), FFTRIG_BAD_ARGUMENT,
                   "this version");
    later.added = 0;
    require(fftrig_plan_create(&on.plan, on.device, &later.known, 0));
}

TEST_CASE("a bundle or a cache of the device spares the compiler") {
    namespace fs = std::filesystem;
    fs::path const folder = fs::temp_directory_path() / ("fftrig-c-" + std::to_string(getpid()));
    fs::create_directories(folder);
    char const* const bundled = "srfo6:dct2*3+in:f16";
    REQUIRE(
        std::system(("cd '" + folder.string() +
                     "' && '" FFTRIG_TOOL "' aot --device opencl:0 --out bundle '" + bundled + "'")
                        .c_str()) == 0);
    std::ifstream file(folder / "bundle", std::ios::binary);
    std::string const bundle(std::istreambuf_iterator<char>(file), {});
    setenv("FFTRIG_CACHE", "off", 1);
    {
        opened first("opencl:0");
        require(fftrig_device_add_cache(first.device, folder.c_str(), 0));
        require(first.parse("scfo5"));
    }
    setenv("FFTRIG_JIT", "forbid", 1);
    opened on("opencl:0");
    CHECK(on.parse(bundled) != FFTRIG_SUCCESS);
    CHECK(on.parse("scfo5") != FFTRIG_SUCCESS);
    CHECK(fftrig_device_add_bundle(on.device, bundle.data(), bundle.size()) == FFTRIG_SUCCESS);
    CHECK(fftrig_device_add_cache(on.device, folder.c_str(), 1) == FFTRIG_SUCCESS);
    CHECK(on.parse(bundled) == FFTRIG_SUCCESS);
    CHECK(on.parse("scfo5") == FFTRIG_SUCCESS);
    unsetenv("FFTRIG_JIT");
    fs::remove_all(folder);
}

TEST_CASE("a forked child is told, and does not hang") {
    opened on;
    require(on.parse("dcfi12"));
    pid_t const child = fork();
    if (child == 0) {
        numbers x = ramp(12);
        fftrig_status const status = fftrig_execute_host(on.plan, x.data(), x.data(), nullptr);
        fftrig_plan_destroy(on.plan);
        _exit(status);
    }
    int status = 0;
    waitpid(child, &status, 0);
    CHECK(WEXITSTATUS(status) == FFTRIG_FORKED);
}
