#include "backends/cuda/compiler.hpp"

#include "core/text.hpp"
#include "fftrig/cuda/error.hpp"
#include "fftrig/shared_handle.hpp"

#include <cuda.h>
#include <nvrtc.h>

#include <algorithm>
#include <utility>

namespace fftrig::cuda {

namespace {

shared_library const& nvrtc() {
    static shared_library const library = toolkit_library("nvrtc");
    return library;
}

#define FFTRIG_NVRTC(name) nvrtc().find<decltype(&::name)>(#name)

void check(nvrtcResult status) {
    if (status != NVRTC_SUCCESS) {
        throw error(concat("NVRTC failed with ", FFTRIG_NVRTC(nvrtcGetErrorString)(status)),
                    CUDA_ERROR_INVALID_SOURCE);
    }
}

template <typename GetSize, typename Get>
std::vector<char> result_of(nvrtcProgram program, GetSize get_size, Get get) {
    std::size_t size = 0;
    check(get_size(program, &size));
    std::vector<char> bytes(size);
    check(get(program, bytes.data()));
    return bytes;
}

std::vector<int> nvrtc_architectures() {
    int count = 0;
    check(FFTRIG_NVRTC(nvrtcGetNumSupportedArchs)(&count));
    std::vector<int> architectures(static_cast<std::size_t>(count));
    check(FFTRIG_NVRTC(nvrtcGetSupportedArchs)(architectures.data()));
    std::ranges::sort(architectures);
    return architectures;
}

std::pair<int, int> nvrtc_version() {
    int major = 0;
    int minor = 0;
    check(FFTRIG_NVRTC(nvrtcVersion)(&major, &minor));
    return {major, minor};
}

} // namespace

shared_library toolkit_library(std::string const& name) {
    std::string const file = concat("lib", name, ".so");
    shared_library library({concat(file, '.', CUDA_VERSION / 1000),
                            FFTRIG_CUDA_LIBRARY_DIR "/" + file, file, file + ".13", file + ".12"});
    if (!library) {
        throw error(file + " of the CUDA toolkit was not found; add its folder to LD_LIBRARY_PATH",
                    CUDA_ERROR_JIT_COMPILER_NOT_FOUND);
    }
    return library;
}

binary compile(std::string const& source, std::uint64_t architecture,
               std::vector<std::string> options) {
    // For a GPU that this NVRTC does not know, the driver finishes the job from an older one's PTX.
    std::vector<int> const known = nvrtc_architectures();
    auto const above = std::ranges::upper_bound(
        known, architecture, {}, [](int a) { return static_cast<std::uint64_t>(a); });
    if (above == known.begin()) {
        throw error(concat("the NVRTC of CUDA ", nvrtc_version().first, " is too new for sm_",
                           architecture, ": it starts at sm_", known.front(),
                           "; build fftrig with an older CUDA toolkit, or use OpenCL"),
                    CUDA_ERROR_NOT_SUPPORTED);
    }
    int const nearest = *std::prev(above);
    bool const native = std::cmp_equal(nearest, architecture);
    options.insert(options.end(), {concat(native ? "-arch=sm_" : "-arch=compute_", nearest),
                                   "-std=c++17", "-default-device", "-diag-suppress=161"});
    if (nvrtc_version() >= std::pair(12, 4)) {
        options.emplace_back("-minimal"); // Skips the declarations of textures and the runtime.
    }
    std::vector<char const*> arguments(options.size());
    std::transform(options.begin(), options.end(), arguments.begin(),
                   [](std::string const& option) { return option.c_str(); });

    nvrtcProgram program = nullptr;
    check(FFTRIG_NVRTC(nvrtcCreateProgram)(&program, source.c_str(), "generated", 0, nullptr,
                                           nullptr));
    shared_handle<nvrtcProgram> const owner(program, [](nvrtcProgram p) {
        FFTRIG_NVRTC(nvrtcDestroyProgram)(&p);
    });
    nvrtcResult const status = FFTRIG_NVRTC(nvrtcCompileProgram)(
        program, static_cast<int>(arguments.size()), arguments.data());
    std::string const log =
        result_of(program, FFTRIG_NVRTC(nvrtcGetProgramLogSize), FFTRIG_NVRTC(nvrtcGetProgramLog))
            .data();
    if (status != NVRTC_SUCCESS) {
        throw error("the kernel does not compile:\n" + log, CUDA_ERROR_INVALID_SOURCE);
    }
    return {native
                ? result_of(program, FFTRIG_NVRTC(nvrtcGetCUBINSize), FFTRIG_NVRTC(nvrtcGetCUBIN))
                : result_of(program, FFTRIG_NVRTC(nvrtcGetPTXSize), FFTRIG_NVRTC(nvrtcGetPTX)),
            log};
}

} // namespace fftrig::cuda
