/* A program in strict C99, with its own copy of the structs of ABI 1. Never update those. */
#include <fftrig/fftrig.h>

#include <math.h>
#include <stdio.h>

struct first_spec {
    size_t size;
    int rank;
    const int64_t* shape;
    int axis_count;
    const int* axes;
    int input, output, direction, placement, normalization;
    const void *input_strides, *output_strides, *kinds, *input_shape, *output_shape;
    int split_input, split_output, filtering, channel_axis_count;
    const void *channel_axes, *callback_source, *load_function, *store_function;
    int callbacks_take_user_data;
};

struct first_options {
    size_t size;
    double scale;
    void *workspace, *filter, *input_imaginary, *output_imaginary, *user_data;
    size_t input_offset, output_offset;
    int uses_svm;
};

int main(void) {
    static const int64_t shape[] = {4};
    static const int axes[] = {0};
    const struct first_spec spec = {.size = sizeof spec,
                                    .rank = 1,
                                    .shape = shape,
                                    .axis_count = 1,
                                    .axes = axes,
                                    .input = 2,
                                    .normalization = 1};
    const struct first_options options = {
        .size = sizeof options, .scale = 2, .input_offset = sizeof(double)};
    const double x[] = {9, 1, 2, 3, 4};
    const double wanted[] = {5, 0, -1, 1, -1, 0};
    double y[6] = {0};
    fftrig_device device = NULL;
    fftrig_plan plan = NULL;
    int wrong = 0;
    if (fftrig_device_open(&device, NULL) ||
        fftrig_plan_create(&plan, device, (const void*)&spec, 0) ||
        fftrig_execute_host(plan, x, y, (const void*)&options)) {
        puts(fftrig_last_error());
        return 2;
    }
    fftrig_device_close(device);
    fftrig_plan_destroy(plan);
    for (int i = 0; i < 6; ++i) {
        wrong += !(fabs(y[i] - wanted[i]) < 1e-14);
    }
    return wrong;
}
