/* Uses cuFFT in many ways, and writes each output to a file. With -DNO_GPU it needs no CUDA. */
#include <cuda_runtime_api.h>
#include <cufftXt.h>
#include <stdio.h>
#include <stdlib.h>

enum { bytes = 1 << 22 };
static float values[bytes / sizeof(float)];
static void *a, *b, *area;
static cudaStream_t stream;
static FILE* results;

static void must(int status) {
    if (status != 0) {
        exit(10 + status);
    }
}

/* Keeps the output, and gives the next transform a fresh input. */
static void keep(void* out) {
#ifndef NO_GPU
    must(cudaStreamSynchronize(stream));
    if (out != NULL) {
        must(cudaMemcpy(values, out, bytes, cudaMemcpyDeviceToHost));
        fwrite(values, 1, bytes, results);
    }
    for (size_t i = 0; i < bytes / sizeof(float); ++i) {
        values[i] = 1 + (float)(i * i % 1009) / 1009;
    }
    must(cudaMemcpy(a, values, bytes, cudaMemcpyHostToDevice));
    must(cudaMemset(b, 0, bytes));
    must(cudaDeviceSynchronize());
#endif
}

int main(int count, char** arguments) {
    cufftHandle plan = 0;
    size_t work = 0;
    results = fopen(count > 1 ? arguments[1] : "/dev/null", "wb");
#ifdef NO_GPU
    a = values;
    b = area = values + 4;
#else
    must(cudaMalloc(&a, bytes) || cudaMalloc(&b, bytes) || cudaMalloc(&area, 16 * bytes));
#endif
    keep(NULL);

    must(cufftPlan1d(&plan, 1000, CUFFT_C2C, 7));
    must(cufftExecC2C(plan, a, b, CUFFT_FORWARD));
    must(cufftExecC2C(plan, b, b, CUFFT_INVERSE));
    keep(b);
#ifdef NO_GPU
    if (cufftExecR2C(plan, a, b) == CUFFT_SUCCESS) {
        return 1; /* The plan is of another type. */
    }
#endif
    must(cufftDestroy(plan));

    must(cufftPlan2d(&plan, 30, 50, CUFFT_R2C));
    must(cufftExecR2C(plan, a, a));
    keep(a);
    must(cufftDestroy(plan));

    must(cufftPlan3d(&plan, 10, 12, 15, CUFFT_R2C));
    must(cufftExecR2C(plan, a, b));
    must(cufftDestroy(plan));
    must(cufftPlan3d(&plan, 10, 12, 15, CUFFT_C2R));
    must(cufftExecC2R(plan, b, a));
    keep(a);
    must(cufftDestroy(plan));

    must(cufftPlanMany(&plan, 2, (int[]){6, 8}, (int[]){7, 10}, 2, 150, (int[]){6, 8}, 3, 1,
                       CUFFT_C2C, 3));
    must(cufftExecC2C(plan, a, b, CUFFT_FORWARD));
    keep(b);
    must(cufftDestroy(plan));

    /* Without embedding, the strides do not count. */
    must(cufftPlanMany(&plan, 1, (int[]){64}, NULL, 5, 999, NULL, 5, 999, CUFFT_R2C, 4));
    must(cufftExecR2C(plan, a, b));
    keep(b);
    must(cufftDestroy(plan));

#ifndef NO_GPU
    must(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
#endif
    must(cufftCreate(&plan));
    must(cufftSetAutoAllocation(plan, 0));
    must(cufftXtMakePlanMany(plan, 1, (long long[]){100003}, NULL, 1, 1, CUDA_C_32F, NULL, 1, 1,
                             CUDA_C_32F, 2, &work, CUDA_C_32F));
    must(cufftSetWorkArea(plan, area));
    must(cufftSetStream(plan, stream));
    must(cufftXtExec(plan, a, b, CUFFT_INVERSE));
    keep(b);
    must(cufftDestroy(plan));

    must(cufftCreate(&plan));
    must(cufftMakePlan1d(plan, 256, CUFFT_C2C, 2, &work));
    must(cufftXtSetWorkAreaPolicy(plan, CUFFT_WORKAREA_MINIMAL, &work));
    must(cufftSetStream(plan, stream));
    must(cufftExecC2C(plan, a, b, CUFFT_FORWARD));
    keep(b);
    must(cufftDestroy(plan));
    return fclose(results);
}
