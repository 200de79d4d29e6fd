/* Takes a grid of molecular dynamics through cuFFT and back, for `fftrig accelerate`. It prints the
   time, and writes the first spectrum to the file that it is given. */
#define _POSIX_C_SOURCE 199309L
#include <cuda_runtime_api.h>
#include <cufft.h>
#include <stdio.h>
#include <time.h>

enum { n = 96, reals = n * n * n, bins = n * n * (n / 2 + 1), trips = 5000 };
static float values[2 * bins];

static double seconds(void) {
    struct timespec now;
    cudaDeviceSynchronize();
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(int count, char** arguments) {
    void* grid = NULL;
    void* spectrum = NULL;
    void* back = NULL;
    cufftHandle forward = 0;
    cufftHandle backward = 0;
    FILE* result = count == 2 ? fopen(arguments[1], "wb") : NULL;
    for (size_t i = 0; i < reals; ++i) {
        values[i] = (float)(i * i % 1009) - 504;
    }
    int failed = result == NULL || cudaMalloc(&grid, sizeof values) ||
                 cudaMalloc(&spectrum, sizeof values) || cudaMalloc(&back, sizeof values) ||
                 cudaMemcpy(grid, values, sizeof values, cudaMemcpyHostToDevice) ||
                 cufftPlan3d(&forward, n, n, n, CUFFT_R2C) ||
                 cufftPlan3d(&backward, n, n, n, CUFFT_C2R) ||
                 cufftExecR2C(forward, grid, spectrum) ||
                 cudaMemcpy(values, spectrum, sizeof values, cudaMemcpyDeviceToHost) ||
                 cufftExecC2R(backward, spectrum, back);
    const double start = seconds();
    for (int i = 0; i < trips && !failed; ++i) {
        failed = cufftExecR2C(forward, grid, spectrum) || cufftExecC2R(backward, spectrum, back);
    }
    printf("C: %.1f us a round trip\n", (seconds() - start) / trips * 1e6);
    return failed || fwrite(values, sizeof values, 1, result) != 1 || fclose(result) != 0;
}
