#pragma once

// Inline, because CLI11 is slow to compile and the program needs it in one file anyway.

#include "harness/flags/sweep_flags.hpp"
#include "harness/tool/kernel_verbs.hpp"

namespace fftrig::verify {

inline CLI::App* add_generate(CLI::App& app, generate_options& options) {
    auto* const verb = app.add_subcommand("generate", "Print kernel source; needs no device");
    add_selection_flags(*verb, options.cases, {"1"});
    verb->add_option(
            "--device", options.device,
            "A listed device, or an architecture such as sm_90 or pvc; by default the best "
            "device or, with none, a small GPU")
        ->type_name("D");
    verb->add_option("--device-info", options.device_info,
                     "Such as '{1024, {16, 32}, 131072, gpu}'")
        ->excludes("--device");
    add_tuning_flag(*verb);
    verb->add_option("--language", options.language, "By default opencl")
        ->transform(CLI::IsMember({"opencl", "cuda"}, CLI::ignore_case));
    verb->add_option("--out", options.out, "By default standard output")->type_name("FILE");
    return verb;
}

inline CLI::App* add_aot(CLI::App& app, aot_options& options) {
    auto* const verb = app.add_subcommand("aot", "Compile transforms into an AOT bundle");
    add_selection_flags(*verb, options.cases, {"1"});
    add_list(*verb, "--device", options.devices,
             "Listed devices, or architectures such as sm_80,sm_90,pvc, which need no GPU; by "
             "default the best device");
    verb->add_option("--device-info", options.device_info,
                     "The limits of an architecture that fftrig does not know");
    add_tuning_flag(*verb);
    verb->add_option("--out", options.out, "The bundle")->type_name("FILE")->required();
    return verb;
}

inline CLI::App* add_cache(CLI::App& app, cache_options& options) {
    auto* const verb = app.add_subcommand("cache", "Show, list, clear or warm the disk cache");
    verb->require_subcommand(0, 1);
    auto const add_folder = [&](CLI::App* to) {
        to->add_option("--dir", options.folder,
                       "By default FFTRIG_CACHE_DIR, or else ~/.cache/fftrig")
            ->type_name("DIR");
        return to;
    };
    auto const add_action = [&](char const* name, char const* help) {
        return add_folder(verb->add_subcommand(name, help))->callback([&options, name] {
            options.action = name;
        });
    };
    add_folder(verb);
    add_action("show", "The number and size of the entries (the default)");
    add_action("list", "Each entry, the one that was used last first");
    add_action("clear", "Remove the entries, and no other file");
    auto* const warm = add_action("warm", "Compile transforms into it, on all cores");
    add_selection_flags(*warm, options.cases, {"1"});
    add_device_flag(*warm, options.device);
    add_tuning_flag(*warm);
    return verb;
}

} // namespace fftrig::verify
