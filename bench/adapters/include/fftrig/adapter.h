/* The interface through which `fftrig run` races an FFT library. It is C99, and a plug-in links
   nothing of fftrig. docs/adapters.md has an example. */

#ifndef FFTRIG_ADAPTER_H
#define FFTRIG_ADAPTER_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Later releases of fftrig load plug-ins of every earlier version, and give them only the kinds
   of transform that their version knows. */
#define FFTRIG_ADAPTER_VERSION 1

/* The bytes of each `message`, into which a call that does not succeed may write why. */
#define FFTRIG_ADAPTER_MESSAGE_SIZE 1024

enum fftrig_adapter_status {
    FFTRIG_ADAPTER_OK,
    FFTRIG_ADAPTER_UNSUPPORTED, /* The library cannot do this transform, which is no fault. */
    FFTRIG_ADAPTER_FAILED
};

/* Real to real is a convolution, or has only cosine and sine transforms. */
enum fftrig_adapter_type {
    FFTRIG_ADAPTER_C2C,
    FFTRIG_ADAPTER_R2C,
    FFTRIG_ADAPTER_C2R,
    FFTRIG_ADAPTER_R2R
};

/* What a problem may have beyond a plain Fourier transform. An adapter gets only those it names. */
enum fftrig_adapter_feature {
    FFTRIG_ADAPTER_MANY_AXES = 1, /* More than 3 transformed ones, or more than 2 batches. */
    FFTRIG_ADAPTER_NEGATIVE_STRIDES = 2,
    FFTRIG_ADAPTER_COSINES_AND_SINES = 4,
    FFTRIG_ADAPTER_ORTHO = 8, /* Those are scaled as by SciPy's norm="ortho". */
    FFTRIG_ADAPTER_NARROW_TYPES = 16,
    FFTRIG_ADAPTER_SPLIT_PARTS = 32,
    FFTRIG_ADAPTER_PADDING = 64,     /* Or a cut output. */
    FFTRIG_ADAPTER_CONVOLUTION = 128 /* Or correlation. The result is divided by the points. */
};

enum fftrig_adapter_kind {
    FFTRIG_ADAPTER_FOURIER,
    FFTRIG_ADAPTER_DCT1,
    FFTRIG_ADAPTER_DCT2,
    FFTRIG_ADAPTER_DCT3,
    FFTRIG_ADAPTER_DCT4,
    FFTRIG_ADAPTER_DST1,
    FFTRIG_ADAPTER_DST2,
    FFTRIG_ADAPTER_DST3,
    FFTRIG_ADAPTER_DST4
};

enum fftrig_adapter_scalar {
    FFTRIG_ADAPTER_F32,
    FFTRIG_ADAPTER_F64,
    FFTRIG_ADAPTER_F16,
    FFTRIG_ADAPTER_BF16,
    FFTRIG_ADAPTER_I8,
    FFTRIG_ADAPTER_U8,
    FFTRIG_ADAPTER_I16,
    FFTRIG_ADAPTER_U16
};

/* What the features add to an axis. */
struct fftrig_adapter_axis_detail {
    enum fftrig_adapter_kind kind;
    /* If not 0, a side stores only so many elements. */
    ptrdiff_t input_extent;
    ptrdiff_t output_extent;
    ptrdiff_t filter_stride; /* 0 along a batch that shares one filter. */
};

/* What they add to a side. The offsets are bytes into its buffer. */
struct fftrig_adapter_side_detail {
    enum fftrig_adapter_scalar scalar;
    size_t offset;           /* Of the element whose indices are all 0. */
    size_t imaginary_offset; /* Of its imaginary part if the parts are split, and otherwise 0. */
};

/* Strides count the elements of their side, real or complex. It is laid out as `fftw_iodim64`. */
struct fftrig_adapter_axis {
    ptrdiff_t length; /* The complex side of a halved axis has length / 2 + 1 elements. */
    ptrdiff_t input_stride;
    ptrdiff_t output_stride;
};

/* A transform without scaling, and the buffers that it will always run on. Axes of length 1 are
   dropped, and batch axes are joined where their strides allow. It outlives its plan. */
struct fftrig_adapter_problem {
    const char* descriptor; /* Such as "scfo64*1000". */
    enum fftrig_adapter_type type;
    int is_double;
    int sign; /* Of the exponent: -1 forward, +1 backward. */

    int rank;                                /* 1 to 3, or more with MANY_AXES. */
    const struct fftrig_adapter_axis* axes;  /* Slowest first. A real transform halves the last. */
    int batch_rank;                          /* 1 or 2, likewise. One transform is a batch of 1. */
    const struct fftrig_adapter_axis* batch; /* Slowest first. */
    /* Row-major with the batch first and no gaps, apart from the usual padding of real rows in
       place. */
    int is_packed;

    /* Host memory aligned to 64 bytes, a CUDA or Level Zero device pointer, or a `cl_mem`. In
       place the two are equal. Planning may overwrite both, and executing may overwrite the input.
     */
    void* input;
    void* output;
    size_t input_bytes;
    size_t output_bytes;

    /*                cuda                      opencl            level-zero               host */
    void* context; /* CUcontext, current        cl_context        ze_context_handle_t      null */
    void* device;  /* CUdevice, as an intptr_t  cl_device_id      ze_device_handle_t       null */
    void* queue;   /* CUstream                  cl_command_queue  ze_command_list_handle_t null */
    int threads;   /* The cores that the process may use. */

    /* For an adapter that `stores_plans`: the file in which to leave what speeds up this plan, or
       from which to take it. Otherwise null. */
    const char* store_to;
    const char* load_from;

    /* An adapter without features can ignore the rest. */
    unsigned features;
    const struct fftrig_adapter_axis_detail* axis_details; /* One for each of `axes`. */
    const struct fftrig_adapter_axis_detail* batch_details;
    struct fftrig_adapter_side_detail input_detail;
    struct fftrig_adapter_side_detail output_detail;
    void* filter; /* The spectrum, which holds its values from before the plan on. */
    size_t filter_bytes;
    int correlates;
};

/* All calls come from one thread. Several plans may be alive at once. */
struct fftrig_adapter {
    int version;                 /* FFTRIG_ADAPTER_VERSION. It comes first in every version. */
    const char* library_version; /* For the results. */
    const char* back_end;        /* "host", which runs beside any device, or the request's. */
    int stores_plans;

    enum fftrig_adapter_status (*plan)(const struct fftrig_adapter* self,
                                       const struct fftrig_adapter_problem* problem, void** plan,
                                       char* message);
    /* On the host it returns when the result is ready. Elsewhere it enqueues on the problem's
       queue, and does not wait. */
    enum fftrig_adapter_status (*execute)(void* plan, char* message);
    /* For a library that keeps its result elsewhere: copies the last one to the problem's output,
       for checking. It is never timed, and may be null. */
    enum fftrig_adapter_status (*deliver)(void* plan, char* message);
    void (*destroy)(void* plan); /* May be null. */
    unsigned features;           /* Those that it knows. It may still refuse a problem. */
};

struct fftrig_adapter_request {
    int version;          /* The newest that the caller knows. */
    const char* name;     /* Under which the library races. */
    const char* back_end; /* The device's: "cuda", "opencl" or "level-zero". */
    const char* library;  /* For fftrig's own adapters: the file that the user named, or null. */
};

/* The one function that a plug-in exports. The result lives as long as the process. Null means
   that the library is not available. */
__attribute__((visibility("default"))) const struct fftrig_adapter*
fftrig_open_adapter(const struct fftrig_adapter_request* request, char* message);

#ifdef __cplusplus
}
#endif

#endif
