#include "harness/tool/bbfft/arguments.hpp"

#include <fftrig/generator.hpp>

#include <iostream>

namespace fftrig::compat {
namespace {

constexpr char const* help = R"(usage: bbfft-offline-generate [OPTION...] DESCRIPTOR...

Prints the OpenCL C of the transforms. It needs one of the options.

  -d, --device NAME       a device whose limits are built in: pvc
  -i, --device_info INFO  a line from bbfft-device-info
)";

void print_source(arguments const& given) {
    auto const cfgs = read_descriptors(given.operands);
    generate_fft_kernels(std::cout, cfgs, target_info(given));
}

} // namespace
} // namespace fftrig::compat

int main(int argc, char** argv) {
    using namespace fftrig::compat;
    return run_command({"bbfft-offline-generate", help, "di", print_source}, argc, argv);
}
