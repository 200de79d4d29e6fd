#include "verify/tests/level_zero/machine.hpp"

#include "backends/level_zero/filter.hpp"
#include "backends/opencl/opencl_device.hpp"
#include "backends/opencl/query.hpp"

#include <fftrig/cl/online_compiler.hpp>

#include <cstdio>
#include <cstring>

namespace fftrig::test_driver {
namespace {

std::string first_processor() {
    auto const all = cl::list_devices();
    auto const type = [](listed_device const& d) { return d.properties.info.type; };
    return "opencl:" + std::to_string(std::ranges::find(all, device_type::cpu, type) - all.begin());
}

} // namespace

machine::machine() : processor(first_processor()) {}

/// Never destroyed, since the OpenCL driver may be gone by then.
machine& machine::instance() {
    static auto* const only = new machine;
    return *only;
}

_ze_module_handle_t machine::load(ze_context_handle_t context, ze_module_desc_t const& input) try {
    std::vector image(input.pInputModule, input.pInputModule + input.inputSize);
    auto format =
        input.format == ZE_MODULE_FORMAT_NATIVE ? module_format::native : module_format::spirv;
    // Debian's PoCL takes no SPIR-V, but takes LLVM's bitcode for a binary.
    if (format == module_format::spirv &&
        cl::query_text(clGetDeviceInfo, processor.id(), CL_DEVICE_IL_VERSION).empty()) {
        image = run_filter(
            {FFTRIG_LLVM_SPIRV, "-r", "--spirv-target-env=CL1.2", "-o", "-", "/dev/stdin"}, image);
        format = module_format::native;
    }
    _ze_module_handle_t loaded{context,
                               {cl::build_kernel_bundle(image.data(), image.size(), format,
                                                        processor.context(), processor.id()),
                                clReleaseProgram},
                               {}};
    std::istringstream names(
        cl::query_text(clGetProgramInfo, loaded.program.get(), CL_PROGRAM_KERNEL_NAMES));
    for (std::string name; std::getline(names, name, ';');) {
        loaded.kernel_names.push_back(name);
    }
    return loaded;
} catch (std::runtime_error const& refusal) {
    throw ze::error(refusal.what(), input.format == ZE_MODULE_FORMAT_NATIVE
                                        ? ZE_RESULT_ERROR_INVALID_NATIVE_BINARY
                                        : ZE_RESULT_ERROR_MODULE_BUILD_FAILURE);
}

void* machine::allocate(ze_context_handle_t context, std::size_t bytes) {
    void* const memory =
        clSVMAlloc(processor.context(), CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, bytes, 0);
    if (memory == nullptr) {
        throw ze::error("clSVMAlloc failed", ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY);
    }
    allocations_[static_cast<char const*>(memory)] = {context, bytes};
    return memory;
}

void machine::release(void* memory) {
    require_unused(memory, "memory");
    allocations_.erase(static_cast<char const*>(memory));
    clSVMFree(processor.context(), memory);
}

void const* machine::allocation_of(ze_context_handle_t context, void const* address) const {
    auto const found = allocations_.lower_bound(static_cast<char const*>(address));
    if (found == allocations_.end() ||
        !std::less<>()(address, found->first + found->second.bytes)) {
        return nullptr;
    }
    if (found->second.context != context) {
        throw ze::error("the memory is another context's", ZE_RESULT_ERROR_INVALID_ARGUMENT);
    }
    return found->first;
}

void machine::describe_launch(command& c, ze_kernel_handle_t kernel, ze_group_count_t groups) {
    // Level Zero does not say which arguments are pointers, so addresses tell.
    std::map<std::uint32_t, void const*> pointers;
    c.uses = {kernel};
    for (auto const& [position, given] : kernel->arguments) {
        void const* address = nullptr;
        if (given.bytes.size() == sizeof(address)) {
            std::memcpy(&address, given.bytes.data(), sizeof(address));
        }
        if (void const* const start = allocation_of(kernel->context, address)) {
            pointers[position] = address;
            c.uses.push_back(start);
        }
    }
    c.run = [this, now = *kernel, pointers, groups] {
        for (auto const& [position, given] : now.arguments) {
            FFTRIG_CL_CHECK(
                pointers.contains(position)
                    ? clSetKernelArgSVMPointer(now.kernel.get(), position, pointers.at(position))
                    : clSetKernelArg(now.kernel.get(), position, given.size,
                                     given.bytes.empty() ? nullptr : given.bytes.data()));
        }
        std::array const items{groups.groupCountX * now.group[0], groups.groupCountY * now.group[1],
                               groups.groupCountZ * now.group[2]};
        FFTRIG_CL_CHECK(clEnqueueNDRangeKernel(processor.queue(), now.kernel.get(), 3, nullptr,
                                               items.data(), now.group.data(), 0, nullptr,
                                               nullptr));
        processor.finish();
        ++commands_run;
    };
}

void machine::require_unused(void const* object, char const* name) const {
    if (timeline.will_use(object)) {
        std::fprintf(stderr, "test driver: %s was freed before its command ran\n", name);
        std::abort();
    }
}

} // namespace fftrig::test_driver
