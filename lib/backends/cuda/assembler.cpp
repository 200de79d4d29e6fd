#include "backends/cuda/assembler.hpp"

#include "backends/cuda/driver.hpp"
#include "core/text.hpp"
#include "fftrig/cuda/error.hpp"
#include "fftrig/shared_handle.hpp"
#include "runtime/shared_library.hpp"

#include <algorithm>

namespace fftrig::cuda {

namespace {

/// The few functions of nvJitLink that are used. Its header comes apart from the compiler's in some
/// distributions, and names the symbols of one release alone.
class jit_linker {
  public:
    explicit jit_linker(std::vector<char const*>& options) {
        void* handle = nullptr;
        if (call("Create", &handle, static_cast<std::uint32_t>(options.size()), options.data()) !=
            0) {
            throw error("nvJitLink refuses " + join(options, " "), CUDA_ERROR_INVALID_VALUE);
        }
        handle_ = {handle, [](void* h) { call("Destroy", &h); }};
    }

    bool link(std::string const& ptx) {
        constexpr int ptx_input = 2;
        return call("AddData", handle_.get(), ptx_input, ptx.c_str(), ptx.size() + 1,
                    "generated") == 0 &&
               call("Complete", handle_.get()) == 0;
    }

    /// `LinkedCubin`, `InfoLog` or `ErrorLog`.
    std::vector<char> get(std::string const& what) {
        std::size_t size = 0;
        call(concat("Get", what, "Size"), handle_.get(), &size);
        std::vector<char> bytes(size);
        if (size > 0) {
            call("Get" + what, handle_.get(), bytes.data());
        }
        return bytes;
    }

    std::string log(std::string const& which) {
        std::vector<char> const text = get(which);
        return {text.begin(), std::ranges::find(text, '\0')};
    }

  private:
    template <typename... Arguments>
    static int call(std::string const& name, Arguments... arguments) {
        static shared_library const library = toolkit_library("nvJitLink");
        // Early releases of CUDA 12 have only the versioned names.
        for (std::string const& symbol :
             {"nvJitLink" + name, concat("__nvJitLink", name, "_12_0")}) {
            if (auto const function = library.find<int (*)(Arguments...)>(symbol.c_str())) {
                return function(arguments...);
            }
        }
        throw error("nvJitLink lacks " + name, CUDA_ERROR_JIT_COMPILER_NOT_FOUND);
    }

    shared_handle<void*> handle_;
};

} // namespace

binary assemble(std::string const& ptx, std::uint64_t architecture,
                std::vector<std::string> options) {
    options.push_back(concat("-arch=sm_", architecture));
    std::vector<char const*> arguments(options.size());
    std::ranges::transform(options, arguments.begin(), &std::string::c_str);
    jit_linker linker(arguments);
    if (!linker.link(ptx)) {
        throw error("the kernel does not assemble:\n" + linker.log("ErrorLog"),
                    CUDA_ERROR_INVALID_PTX);
    }
    return {linker.get("LinkedCubin"), linker.log("InfoLog")};
}

binary assemble(std::string const& ptx, CUcontext context) {
    context_scope const scope(context);
    std::array<char, 4096> log{};
    std::array options = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    std::array<void*, 2> values = {log.data(), reinterpret_cast<void*>(log.size() - 1)};
    CUlinkState state = nullptr;
    FFTRIG_CU_CALL(cuLinkCreate(options.size(), options.data(), values.data(), &state));
    shared_handle<CUlinkState> const owner(state, driver().cuLinkDestroy);

    CUresult const added =
        driver().cuLinkAddData(state, CU_JIT_INPUT_PTX, const_cast<char*>(ptx.c_str()),
                               ptx.size() + 1, "generated", 0, nullptr, nullptr);
    check(added, concat("assembling the kernel (", log.data(), ')').c_str());
    void* image = nullptr;
    std::size_t size = 0;
    FFTRIG_CU_CALL(cuLinkComplete(state, &image, &size));
    return {{static_cast<char*>(image), static_cast<char*>(image) + size}, ""};
}

} // namespace fftrig::cuda
