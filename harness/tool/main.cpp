#include "harness/flags/sweep_flags.hpp"
#include "harness/process/worker.hpp"
#include "harness/tool/kernel_flags.hpp"
#include "harness/tool/tune_flags.hpp"
#include "harness/tool/verbs.hpp"
#include "harness/usage_error.hpp"

#include <cstdio>
#include <iostream>
#include <system_error>

namespace fftrig::verify {
namespace {

CLI::App* add_verify(CLI::App& app, verify_options& options) {
    auto* const verb =
        app.add_subcommand("verify", "Check transforms against FFTW, without timing");
    add_sweep_flags(*verb, options.sweep, {"37", "101"}); // One of each class.
    add_overrides_flag(*verb, options.sweep);
    verb->add_flag("--exact-buffers", options.exact_buffers,
                   "For memory checkers: no guard bytes after buffers, and no worker processes");
    return verb;
}

void add_describe(CLI::App& app, describe_options& options) {
    auto* const verb = app.add_subcommand(
        "describe", "Turn a NumPy shape into a descriptor and back, and show the chosen passes");
    verb->add_option("descriptor", options.descriptors, "Transforms, such as 'srfo512x256*100'")
        ->type_name("");
    auto* const shape = verb->add_option("--shape", options.array.shape,
                                         "Row-major, such as 100,256,512; for a real transform, "
                                         "the shape of the real array");
    shape->needs(verb->add_option("--dtype", options.array.dtype,
                                  "Of the input, such as float32, complex128, float16 or int16")
                     ->needs(shape));
    verb->add_option("--axes", options.array.axes, "Such as 1,2 or --axes=-2,-1; by default all")
        ->needs(shape);
    verb->add_flag("--inverse", options.array.inverse, "The backward transform")->needs(shape);
    verb->add_flag("--in-place", options.array.in_place, "One buffer")->needs(shape);
    verb->add_option(
            "--device", options.device,
            "A listed device, or an architecture such as sm_90 or pvc; by default the best")
        ->type_name("D");
    add_tuning_flag(*verb);
    verb->add_option("--device-info", options.device_info,
                     "Plan for a device that is not here, such as '{1024, {32}, 232448, gpu}'")
        ->excludes("--device");
}

int run(int argc, char** argv) {
    CLI::App app("Lists devices, and verifies, explains and compiles transforms.", "fftrig");
    app.require_subcommand(1);
    app.set_version_flag("--version", "fftrig " FFTRIG_VERSION);

    bool as_json = false;
    verify_options verifying;
    describe_options describing;
    auto* const devices = app.add_subcommand("devices", "List the devices");
    devices->add_flag("--json", as_json, "Print JSON");
    auto* const verify = add_verify(app, verifying);
    add_describe(app, describing);
    generate_options generating;
    aot_options compiling;
    cache_options caching;
    auto* const generate = add_generate(app, generating);
    auto* const aot = add_aot(app, compiling);
    auto* const cache = add_cache(app, caching);
    tune_options tuning;
    auto* const tune = add_tune(app, tuning);

    try {
        app.parse(argc, argv);
    } catch (CLI::ParseError const& error) {
        return app.exit(error) == 0 ? exit_fine : exit_usage;
    }
    if (devices->parsed()) {
        return run_devices(as_json);
    }
    if (generate->parsed()) {
        return run_generate(generating);
    }
    if (aot->parsed()) {
        return run_aot(compiling);
    }
    if (cache->parsed()) {
        return run_cache(caching);
    }
    if (tune->parsed()) {
        return run_tune(tuning);
    }
    return verify->parsed() ? run_verify(verifying) : run_describe(describing);
}

} // namespace
} // namespace fftrig::verify

int main(int argc, char** argv) {
    using namespace fftrig::verify;
    try {
        if (worker_role(argc, argv) == "tune") {
            serve_tune();
        }
        if (!worker_role(argc, argv).empty()) {
            serve_verify();
        }
        int const status = run(argc, argv);
        if (std::fflush(stdout) != 0) {
            throw std::system_error(errno, std::generic_category(), "standard output");
        }
        return status;
    } catch (std::exception const& error) {
        std::cerr << "fftrig: " << error.what() << '\n';
        return exit_usage;
    }
}
