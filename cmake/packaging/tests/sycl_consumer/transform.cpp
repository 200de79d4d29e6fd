// A real transform of what a SYCL kernel wrote. Row k is a cosine of k + 1 periods.
#include "bbfft/configuration.hpp"
#include "bbfft/sycl/device.hpp"
#include "bbfft/sycl/make_plan.hpp"

#include <complex>
#include <iostream>

int main() {
    constexpr std::size_t N = 30;
    constexpr std::size_t K = 7;
    constexpr std::size_t H = N / 2 + 1;
    sycl::queue queue;
    auto* const x = sycl::malloc_device<float>(N * K, queue);
    auto* const X = sycl::malloc_shared<std::complex<float>>(H * K, queue);

    bbfft::configuration cfg = {
        1, {1, N, K}, bbfft::precision::f32, bbfft::direction::forward, bbfft::transform_type::r2c};
    cfg.set_strides_default(false);
    auto plan = bbfft::make_plan(cfg, queue);
    auto const written = queue.parallel_for(sycl::range(K, N), [=](sycl::id<2> at) {
        x[at[0] * N + at[1]] = sycl::cospi(2.0F * static_cast<float>((at[0] + 1) * at[1] % N) / N);
    });
    plan.execute(x, X, written).wait();

    bool right = true;
    for (std::size_t i = 0; i < H * K; ++i) {
        right = right && std::abs(X[i] - (i % H == i / H + 1 ? N / 2.0F : 0)) < 1e-4F;
    }
    std::cout << bbfft::get_device_info(queue.get_device())
              << (right ? " is right\n" : " is wrong\n");
    sycl::free(x, queue);
    sycl::free(X, queue);
    return right ? 0 : 1;
}
