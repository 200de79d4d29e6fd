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

enum fftrig_adapter_type { FFTRIG_ADAPTER_C2C, FFTRIG_ADAPTER_R2C, FFTRIG_ADAPTER_C2R };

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

    int rank;                               /* 1 to 3. */
    const struct fftrig_adapter_axis* axes; /* Slowest first. A real transform halves the last. */
    int batch_rank;                         /* 1 or 2. A single transform is a batch of length 1. */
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
