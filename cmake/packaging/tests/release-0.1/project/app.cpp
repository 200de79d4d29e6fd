#include <fftrig/cl/make_plan.hpp>

#include <complex>
#include <iostream>
#include <vector>

int main() {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);

    std::vector<std::complex<float>> x(64 * 1000, 1.0F);
    std::size_t const bytes = x.size() * sizeof(x[0]);
    cl_mem data = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, x.data(), nullptr);

    auto plan = fftrig::make_plan({1, {1, 64, 1000}, fftrig::precision::f32}, queue);
    clReleaseEvent(plan.execute(data));
    clEnqueueReadBuffer(queue, data, CL_TRUE, 0, bytes, x.data(), 0, nullptr, nullptr);
    std::cout << x[0] << '\n'; // (64,0)
}
