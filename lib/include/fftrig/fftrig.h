/* fftrig for C99. docs/c-and-fortran.md introduces it. Link libfftrig.so.

   Threads may call any function at once, and may share devices and plans. A struct begins with its
   own size, so that later versions can add members. Set that, and leave the rest 0 for defaults:

       fftrig_spec spec = {sizeof spec};
*/
#ifndef FFTRIG_FFTRIG_H
#define FFTRIG_FFTRIG_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum fftrig_status {
    FFTRIG_SUCCESS = 0,
    FFTRIG_BAD_TRANSFORM = 1, /* It is invalid, or too large for the device. */
    FFTRIG_BAD_ARGUMENT = 2,  /* Such as a null handle, or a buffer that is too small. */
    FFTRIG_NO_DEVICE = 3,
    FFTRIG_OUT_OF_MEMORY = 4,
    FFTRIG_FORKED = 5, /* A device was opened before a fork, which no driver survives. */
    FFTRIG_FAILURE = 6 /* Of a driver, a compiler or a file. */
} fftrig_status;

/* The cause of this thread's last failure. It lasts until the next. */
const char* fftrig_last_error(void);
/* Such as "0.1.0". */
const char* fftrig_version(void);

/* Devices */

typedef struct fftrig_device_s* fftrig_device;

/* The name is one that `fftrig devices` lists, such as "cuda:0". Null means the one that the
   variable FFTRIG_DEVICE names, or else the first GPU, or else the first device. On CUDA it uses
   the primary context, as the runtime API does. */
fftrig_status fftrig_device_open(fftrig_device* device, const char* name);
/* Uses a context of yours. `back_end` is "cuda", with a CUcontext or null for the current one;
   "opencl", with a cl_context and a cl_device_id; or "level-zero", with its two handles. */
fftrig_status fftrig_device_wrap(fftrig_device* device, const char* back_end, void* context,
                                 void* native_device);
/* Its plans keep what they need. Null is ignored. */
void fftrig_device_close(fftrig_device device);
/* Such as "cuda:0", or just "cuda" for a wrapped one. It lasts as long as the handle. */
const char* fftrig_device_name(fftrig_device device);

/* These three affect the plans that are made later. */

/* Kernels that `fftrig aot` compiled. */
fftrig_status fftrig_device_add_bundle(fftrig_device device, const void* bundle, size_t bytes);
/* A disk cache, which is asked before the default one. */
fftrig_status fftrig_device_add_cache(fftrig_device device, const char* folder, int read_only);
/* A file that `fftrig tune` wrote. */
fftrig_status fftrig_device_set_tuning(fftrig_device device, const char* path);

/* Device memory, for programs that do not call the driver themselves. A buffer is a device pointer
   or, on OpenCL, a cl_mem. A queue is a CUstream, a cl_command_queue or a ze_command_list_handle_t.
   A null queue is CUDA's default stream, and elsewhere one that the device keeps. */

fftrig_status fftrig_allocate(fftrig_device device, void** buffer, size_t bytes);
/* No queued work may still use it. Closing the device frees what is left. */
fftrig_status fftrig_free(fftrig_device device, void* buffer);
/* These two follow the work on the null queue, and wait for the copy. */
fftrig_status fftrig_upload(fftrig_device device, void* buffer, const void* host, size_t bytes);
fftrig_status fftrig_download(fftrig_device device, void* host, const void* buffer, size_t bytes);
fftrig_status fftrig_finish(fftrig_device device, void* queue);

/* Transforms. The members mean what those of the C++ `transform_spec` do. */

enum fftrig_dtype {
    FFTRIG_FLOAT32 = 1,
    FFTRIG_FLOAT64 = 2,
    FFTRIG_FLOAT16 = 3,
    FFTRIG_BFLOAT16 = 4,
    FFTRIG_INT8 = 5,
    FFTRIG_UINT8 = 6,
    FFTRIG_INT16 = 7,
    FFTRIG_UINT16 = 8,
    FFTRIG_COMPLEX64 = 9,
    FFTRIG_COMPLEX128 = 10,
    FFTRIG_COMPLEX32 = 11,
    FFTRIG_COMPLEX_BFLOAT16 = 12,
    FFTRIG_COMPLEX_INT8 = 13,
    FFTRIG_COMPLEX_UINT8 = 14,
    FFTRIG_COMPLEX_INT16 = 15,
    FFTRIG_COMPLEX_UINT16 = 16
};

enum fftrig_direction { FFTRIG_FORWARD = -1, FFTRIG_BACKWARD = 1 };

enum fftrig_placement { FFTRIG_EITHER_PLACE = 1, FFTRIG_IN_PLACE = 2, FFTRIG_OUT_OF_PLACE = 3 };

enum fftrig_normalization { FFTRIG_BY_POINTS = 1, FFTRIG_BY_SQRT_POINTS = 2, FFTRIG_ORTHO = 3 };

enum fftrig_kind {
    FFTRIG_FOURIER = 0,
    FFTRIG_DCT1 = 1,
    FFTRIG_DCT2 = 2,
    FFTRIG_DCT3 = 3,
    FFTRIG_DCT4 = 4,
    FFTRIG_DST1 = 5,
    FFTRIG_DST2 = 6,
    FFTRIG_DST3 = 7,
    FFTRIG_DST4 = 8
};

enum fftrig_filtering { FFTRIG_CONVOLVE = 1, FFTRIG_CORRELATE = 2 };

typedef struct fftrig_spec {
    size_t size;
    int rank;
    const int64_t* shape; /* Row-major. For a real transform, that of the real array. */
    int axis_count;
    const int* axes; /* A real transform halves the last Fourier axis named. */
    int input;       /* A fftrig_dtype. It is the last member that is required. */
    int output;
    int direction;
    int placement;
    int normalization;
    const int64_t* input_strides; /* One for each axis of `shape`, in elements. */
    const int64_t* output_strides;
    const int* kinds;            /* One for each of `axes`. */
    const int64_t* input_shape;  /* If it is padded or cut. */
    const int64_t* output_shape; /* If only the first results are wanted. */
    int split_input;
    int split_output;
    int filtering;
    int channel_axis_count;
    const int* channel_axes;
    const char* callback_source; /* OpenCL C, as docs/callbacks.md describes. */
    const char* load_function;
    const char* store_function;
    int callbacks_take_user_data;
} fftrig_spec;

/* Plans */

typedef struct fftrig_plan_s* fftrig_plan;

enum fftrig_plan_flag {
    FFTRIG_EXTERNAL_WORKSPACE = 1 /* The plan allocates no scratch. Give it to each execution. */
};

/* The plan copies what it needs of the spec. */
fftrig_status fftrig_plan_create(fftrig_plan* plan, fftrig_device device, const fftrig_spec* spec,
                                 unsigned flags);
/* From a descriptor, such as "scfo64*1000". */
fftrig_status fftrig_plan_parse(fftrig_plan* plan, fftrig_device device, const char* descriptor,
                                unsigned flags);
/* It does not wait for queued work, which on CUDA and OpenCL goes on unharmed. Null is ignored. */
void fftrig_plan_destroy(fftrig_plan plan);

/* The two texts last as long as the plan. A null plan gives "" and 0. */
const char* fftrig_plan_descriptor(fftrig_plan plan);
const char* fftrig_plan_passes(fftrig_plan plan);
size_t fftrig_plan_workspace_bytes(fftrig_plan plan);
size_t fftrig_plan_table_bytes(fftrig_plan plan); /* Device memory that it holds beside scratch. */

typedef struct fftrig_options {
    size_t size;
    double scale; /* Multiplies the output. 0 stands for 1. */
    void* workspace;
    const void* filter;
    const void* input_imaginary;
    void* output_imaginary;
    void* user_data;
    /* Bytes from the start of the buffers to the element whose indices are all 0. */
    size_t input_offset;
    size_t output_offset;
    int uses_svm; /* On OpenCL, the buffers are SVM pointers. */
} fftrig_options;

/* Enqueues the transform. In place, `in` and `out` are equal. `options` may be null. */
fftrig_status fftrig_execute(fftrig_plan plan, void* queue, const void* in, void* out,
                             const fftrig_options* options);
/* Takes arrays in the host's memory to the device and back, and waits. So are the filter and the
   imaginary parts. It brings its own workspace, and takes no callbacks. Such calls on one device
   take turns. The gaps of a strided output are read and written back, so nothing else may write to
   them meanwhile. */
fftrig_status fftrig_execute_host(fftrig_plan plan, const void* in, void* out,
                                  const fftrig_options* options);

#ifdef __cplusplus
}
#endif

#endif
