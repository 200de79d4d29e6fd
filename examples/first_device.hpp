// The OpenCL set-up that the examples share.
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <fftrig/cl/error.hpp>
#include <fftrig/cl/fft_plan.hpp>

#include <vector>

class first_device {
  public:
    using memory = fftrig::shared_handle<cl_mem>;

    first_device() {
        cl_platform_id platform = nullptr;
        FFTRIG_CL_CHECK(clGetPlatformIDs(1, &platform, nullptr));
        FFTRIG_CL_CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &id_, nullptr));
        context_ = {clCreateContext(nullptr, 1, &id_, nullptr, nullptr, nullptr), clReleaseContext};
        queue_ = {clCreateCommandQueue(context_.get(), id_, 0, nullptr), clReleaseCommandQueue};
    }

    [[nodiscard]] cl_command_queue queue() const { return queue_.get(); }

    [[nodiscard]] fftrig::cl::fft_plan plan(fftrig::transform_spec const& spec) const {
        return fftrig::cl::fft_plan(spec, context_.get(), id_);
    }

    template <typename T>
    [[nodiscard]] memory upload(std::vector<T> values) const {
        cl_int status = CL_SUCCESS;
        cl_mem made = clCreateBuffer(context_.get(), CL_MEM_COPY_HOST_PTR,
                                     values.size() * sizeof(T), values.data(), &status);
        FFTRIG_CL_CHECK(status);
        return {made, clReleaseMemObject};
    }

    template <typename T>
    [[nodiscard]] memory zeros(std::size_t count) const {
        return upload(std::vector<T>(count));
    }

    template <typename T>
    [[nodiscard]] std::vector<T> download(memory const& from, std::size_t count) const {
        std::vector<T> values(count);
        FFTRIG_CL_CHECK(clEnqueueReadBuffer(queue(), from.get(), CL_TRUE, 0, count * sizeof(T),
                                            values.data(), 0, nullptr, nullptr));
        return values;
    }

  private:
    cl_device_id id_ = nullptr;
    fftrig::shared_handle<cl_context> context_;
    fftrig::shared_handle<cl_command_queue> queue_;
};
