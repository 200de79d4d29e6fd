#pragma once

#include <fftw3.h>

namespace fftrig::verify {

/// FFTW's functions for one precision.
template <typename Real>
struct fftw_api;

// FFTW tells its precisions apart by a prefix, which only the preprocessor can vary.
#define FFTRIG_DEFINE_FFTW_API(Real, prefix)                                                       \
    template <>                                                                                    \
    struct fftw_api<Real> {                                                                        \
        using complex = prefix##_complex;                                                          \
        static constexpr auto init_threads = prefix##_init_threads;                                \
        static constexpr auto use_threads = prefix##_plan_with_nthreads;                           \
        static constexpr auto c2c = prefix##_plan_guru64_dft;                                      \
        static constexpr auto r2r = prefix##_plan_guru64_r2r;                                      \
        static constexpr auto execute = prefix##_execute;                                          \
        static constexpr auto destroy = prefix##_destroy_plan;                                     \
    }

FFTRIG_DEFINE_FFTW_API(double, fftw);
FFTRIG_DEFINE_FFTW_API(long double, fftwl);

#undef FFTRIG_DEFINE_FFTW_API

} // namespace fftrig::verify
