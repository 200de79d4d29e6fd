// fftrig-bench as a shared object, which adapters/python/host.py runs inside Python.

#include "bench/program.hpp"

#include <cerrno>

extern "C" int fftrig_bench_in_python(int argc, char** argv,
                                      fftrig::bench::python_opener open_python) {
    program_invocation_name = argv[0];
    return fftrig::bench::run_program(argc, argv, {{fftrig::bench::fftrig_library()}, open_python});
}
