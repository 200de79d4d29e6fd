#include "harness/tool/bbfft/arguments.hpp"
#include "harness/usage_error.hpp"

#include <fftrig/text_file.hpp>
#include <fftrig/ze/offline_compiler.hpp>

namespace fftrig::compat {
namespace {

constexpr char const* help = R"(usage: bbfft-aot-generate [OPTION...] FILE DESCRIPTOR...

Compiles the transforms for an Intel GPU, into a FILE that create_aot_module takes.
For other devices, use `fftrig aot`.

  -d, --device NAME       as ocloc calls it, such as pvc; native code needs it
  -f, --format FORMAT     native (the default) or spirv
  -i, --device_info INFO  a line from bbfft-device-info; built in for pvc
)";

module_format format_named(std::string const& name) {
    if (name != "native" && name != "spirv") {
        throw verify::usage_error("-f: '" + name + "' is neither native nor spirv");
    }
    return name == "spirv" ? module_format::spirv : module_format::native;
}

void compile(arguments const& given) {
    if (given.operands.empty()) {
        throw verify::usage_error("the output file is missing; see --help");
    }
    auto const cfgs = read_descriptors(std::span(given.operands).subspan(1));
    auto const image =
        ze::compile_aot(cfgs, given.device, target_info(given), format_named(given.format)).image;
    write_file(given.operands.front(), {reinterpret_cast<char const*>(image.data()), image.size()});
}

} // namespace
} // namespace fftrig::compat

int main(int argc, char** argv) {
    using namespace fftrig::compat;
    return run_command({"bbfft-aot-generate", help, "dfi", compile}, argc, argv);
}
