#include "bench/plan_study/modes.hpp"

#include "bench/measure/plan_time.hpp"

#include <fftrig/disk_cache.hpp>
#include <fftrig/text_file.hpp>

#include <fftw3.h>

#include <array>
#include <filesystem>
#include <fstream>

namespace fftrig::bench {
namespace {

constexpr char const* wisdom_file = "/wisdom";
constexpr char const* bundle_file = "/kernels.aot";

void export_wisdom(precision fp, std::string const& path) {
    bool const single = fp == precision::f32;
    if ((single ? fftwf_export_wisdom_to_filename : fftw_export_wisdom_to_filename)(path.c_str()) ==
        0) {
        throw std::runtime_error(path + ": FFTW cannot write its wisdom");
    }
}

void import_wisdom(precision fp, std::string const& path) {
    bool const single = fp == precision::f32;
    (single ? fftwf_init_threads : fftw_init_threads)(); // The wisdom names threaded solvers.
    if ((single ? fftwf_import_wisdom_from_filename
                : fftw_import_wisdom_from_filename)(path.c_str()) == 0) {
        throw std::runtime_error(path + ": FFTW cannot read its wisdom");
    }
}

aot_cache load_bundle(verify::device& dev, std::string const& path) {
    std::vector<std::uint8_t> bundle(std::filesystem::file_size(path));
    std::ifstream(path, std::ios::binary)
        .read(reinterpret_cast<char*>(bundle.data()), static_cast<std::streamsize>(bundle.size()));
    aot_cache cache;
    cache.register_module(dev.create_aot_module(bundle));
    return cache;
}

} // namespace

char const* to_string(plan_mode mode) {
    return std::array{"jit", "memory", "disk", "aot"}.at(static_cast<std::size_t>(mode));
}

std::vector<plan_mode> modes_of(library const& l) {
    std::vector modes = {plan_mode::jit, plan_mode::memory};
    if (l.is_ours() || l.name == "fftw") {
        modes.push_back(plan_mode::disk);
    }
    if (l.is_ours()) {
        modes.push_back(plan_mode::aot);
    }
    return modes;
}

void store_plan(library const& l, plan_mode mode, problem const& p, std::string const& folder) {
    std::filesystem::create_directories(folder);
    if (!l.is_ours()) {
        export_wisdom(p.cfg.fp, folder + wisdom_file);
    } else if (mode == plan_mode::disk) {
        disk_cache cache(folder);
        p.device.warm_cache({p.cfg}, &cache);
    } else {
        auto const bundle = pack_aot_bundle({p.device.compile_aot({p.cfg})});
        write_file(folder + bundle_file,
                   {reinterpret_cast<char const*>(bundle.data()), bundle.size()});
    }
}

library in_mode(library l, plan_mode mode, std::string const& folder) {
    if (!is_stored(mode)) {
        return l;
    }
    l.plan = [=, plain = l](problem p) {
        disk_cache disk(folder);
        aot_cache aot;
        if (!plain.is_ours()) {
            import_wisdom(p.cfg.fp, folder + wisdom_file);
        } else if (mode == plan_mode::disk) {
            p.cache = &disk;
        } else {
            double const loading =
                seconds_for([&] { aot = load_bundle(p.device, folder + bundle_file); });
            if (p.profile != nullptr) {
                p.profile->loading_s += loading;
            }
            p.cache = &aot;
        }
        return plain.plan(p);
    };
    return l;
}

} // namespace fftrig::bench
