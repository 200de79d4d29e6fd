#include <fftrig/generator.hpp>
#include <fftrig/parser.hpp>

#include <iostream>

int main() {
    fftrig::generate_fft_kernels(std::cout, {fftrig::parse_fft_descriptor("scfo4*3")},
                                 fftrig::parse_device_info("{256, {32}, 32768, gpu}"));
}
