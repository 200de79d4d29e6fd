/* A plug-in that races FFTW's quickly made plans, for complex transforms in single precision.
     cc -shared -fPIC -O2 fftw_adapter.c -lfftw3f -o estimate.so
     fftrig run --suite quick --library estimate=./estimate.so,fftw --out results */

#include <fftrig/adapter.h>

#include <fftw3.h>
#include <stdio.h>

static enum fftrig_adapter_status make_plan(const struct fftrig_adapter* self,
                                            const struct fftrig_adapter_problem* p, void** plan,
                                            char* message) {
    (void)self;
    if (p->type != FFTRIG_ADAPTER_C2C || p->is_double) {
        snprintf(message, FFTRIG_ADAPTER_MESSAGE_SIZE, "only complex, in single precision");
        return FFTRIG_ADAPTER_UNSUPPORTED;
    }
    *plan = fftwf_plan_guru64_dft(p->rank, (const fftwf_iodim64*)p->axes, p->batch_rank,
                                  (const fftwf_iodim64*)p->batch, p->input, p->output, p->sign,
                                  FFTW_ESTIMATE);
    if (*plan == NULL) {
        snprintf(message, FFTRIG_ADAPTER_MESSAGE_SIZE, "FFTW cannot plan %s", p->descriptor);
        return FFTRIG_ADAPTER_FAILED;
    }
    return FFTRIG_ADAPTER_OK;
}

static enum fftrig_adapter_status execute(void* plan, char* message) {
    (void)message;
    fftwf_execute(plan);
    return FFTRIG_ADAPTER_OK;
}

static void destroy(void* plan) {
    fftwf_destroy_plan(plan);
}

const struct fftrig_adapter* fftrig_open_adapter(const struct fftrig_adapter_request* request,
                                                 char* message) {
    static const struct fftrig_adapter adapter = {.version = FFTRIG_ADAPTER_VERSION,
                                                  .library_version = fftwf_version,
                                                  .back_end = "host",
                                                  .plan = make_plan,
                                                  .execute = execute,
                                                  .destroy = destroy};
    (void)request;
    (void)message;
    return &adapter;
}
