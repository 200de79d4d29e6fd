#include "bench/program.hpp"

int main(int argc, char** argv) {
    return fftrig::bench::run_program(argc, argv, {{fftrig::bench::fftrig_library()}});
}
