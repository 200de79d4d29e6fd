#include "harness/device/catalogue.hpp"
#include "harness/tool/bbfft/arguments.hpp"
#include "harness/usage_error.hpp"

#include <iostream>

namespace fftrig::compat {
namespace {

constexpr char const* help = R"(usage: bbfft-device-info [-d ID]

Prints a line for each device, which the -i option of the other commands takes.
The names of the devices go to standard error.

  -d, --device ID  only this one, such as opencl:0
)";

void print_devices(arguments const& given) {
    if (!given.operands.empty()) {
        throw verify::usage_error("'" + given.operands.front() + "' is not an option; see --help");
    }
    auto const chosen = verify::choose_device(given.device); // Explains if there is none.
    for (auto const& d : given.device.empty() ? verify::list_devices() : std::vector{chosen}) {
        std::cerr << d.id << "  " << d.name << '\n';
        std::cout << d.info << '\n';
    }
}

} // namespace
} // namespace fftrig::compat

int main(int argc, char** argv) {
    using namespace fftrig::compat;
    return run_command({"bbfft-device-info", help, "d", print_devices}, argc, argv);
}
