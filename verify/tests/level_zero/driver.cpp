// A Level Zero driver for tests, which the loader takes through ZE_ENABLE_ALT_DRIVERS. It has only
// what fftrig and its tests call.
#include "backends/opencl/query.hpp"
#include "verify/tests/level_zero/clock.hpp"
#include "verify/tests/level_zero/machine.hpp"

#include <fftrig/cl/online_compiler.hpp>

#include <level_zero/ze_ddi.h>

#include <cstdio>
#include <cstring>
#include <optional>

struct _ze_command_list_handle_t {
    ze_context_handle_t context;
    std::optional<ze_command_queue_mode_t> immediate;
    std::vector<fftrig::test_driver::command> recorded = {};
};
struct _ze_command_queue_handle_t {};
struct _ze_event_pool_handle_t {};
struct _ze_module_build_log_handle_t {
    std::string text;
};

namespace fftrig::test_driver {
namespace {

machine& gpu() {
    return machine::instance();
}

/// Makes an entry point of a lambda without captures, which reports failure by throwing.
template <typename Body, typename... Parameters>
void implement(ze_result_t (*&entry)(Parameters...), Body /*body*/) {
    entry = [](Parameters... arguments) {
        try {
            std::lock_guard const lock(gpu().mutex);
            Body{}(arguments...);
            return ZE_RESULT_SUCCESS;
        } catch (ze::error const& refusal) {
            return refusal.error_code();
        } catch (std::exception const& fault) {
            std::fprintf(stderr, "test driver: %s\n", fault.what());
            return ZE_RESULT_ERROR_UNKNOWN;
        }
    };
}

constexpr auto destroy = [](auto* object) { delete object; };

void require(bool condition, ze_result_t otherwise) {
    ze::check(condition ? ZE_RESULT_SUCCESS : otherwise, "a check");
}

/// Answers a query for a list, of one entry. True if the entry is wanted, and not just the count.
bool list_of_one(std::uint32_t* count, void const* entries) {
    *count = 1;
    return entries != nullptr;
}

constexpr auto only_handle = []<typename Handle>(std::uint32_t* count, Handle* handles) {
    if (list_of_one(count, handles)) {
        *handles = reinterpret_cast<Handle>(&gpu());
    }
};

void wait_until(std::function<bool()> const& done) {
    require(gpu().timeline.run_until(done), ZE_RESULT_NOT_READY);
}

command ordered(ze_event_handle_t signal, std::uint32_t count, ze_event_handle_t* waits) {
    return {{}, signal, {waits, waits + count}};
}

void append(ze_command_list_handle_t list, command const& c) {
    if (!list->immediate) {
        list->recorded.push_back(c);
        return;
    }
    gpu().timeline.submit(list, c);
    if (list->immediate == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS) {
        wait_until([&] { return gpu().timeline.is_idle(list); });
    }
}

void append(ze_command_list_handle_t list, command c, std::vector<void const*> const& addresses,
            std::function<void()> work) {
    c.run = std::move(work);
    for (void const* address : addresses) {
        c.uses.push_back(gpu().allocation_of(list->context, address));
    }
    append(list, c);
}

void fill(ze_global_dditable_t& t) {
    implement(t.pfnInit, [](auto) {});
}

void fill(ze_driver_dditable_t& t) {
    implement(t.pfnGet, only_handle);
    implement(t.pfnGetApiVersion, [](auto, auto* version) { *version = ZE_API_VERSION_1_3; });
    implement(t.pfnGetProperties, [](auto, auto* p) { p->driverVersion = 1; });
}

void fill(ze_device_dditable_t& t) {
    implement(t.pfnGet, [](auto, auto... list) { only_handle(list...); });
    implement(t.pfnGetProperties, [](auto, ze_device_properties_t* p) {
        p->type = ZE_DEVICE_TYPE_CPU;
        p->maxMemAllocSize = gpu().processor.description().largest_buffer_bytes;
        p->timerResolution = p->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2
                                 ? ticks_per_second
                                 : 1'000'000'000 / ticks_per_second;
        p->timestampValidBits = clock_bits;
        std::snprintf(p->name, sizeof(p->name), "Test driver on %s",
                      gpu().processor.description().name.c_str());
    });
    implement(t.pfnGetComputeProperties, [](auto, ze_device_compute_properties_t* p) {
        device_info const& info = gpu().processor.description().info;
        p->maxTotalGroupSize = p->maxGroupSizeX = info.max_work_group_size;
        p->maxSharedLocalMemory = info.local_memory_size;
        p->numSubGroupSizes = 1;
        p->subGroupSizes[0] = info.max_subgroup_size();
    });
    implement(t.pfnGetModuleProperties,
              [](auto, auto* p) { p->flags = ZE_DEVICE_MODULE_FLAG_FP64; });
    implement(t.pfnGetMemoryProperties, [](auto, auto* count, auto* p) {
        if (list_of_one(count, p)) {
            p->totalSize = gpu().processor.description().memory_bytes;
        }
    });
    implement(t.pfnGetCacheProperties, [](auto, auto* count, auto* p) {
        if (list_of_one(count, p)) {
            p->cacheSize = gpu().processor.description().cache_bytes;
        }
    });
    implement(t.pfnGetCommandQueueGroupProperties, [](auto, auto* count, auto* p) {
        if (list_of_one(count, p)) {
            p->flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE;
        }
    });
}

void fill(ze_context_dditable_t& t) {
    implement(t.pfnCreate, [](auto, auto, auto* made) { *made = new _ze_context_handle_t; });
    implement(t.pfnDestroy, destroy);
}

void fill(ze_mem_dditable_t& t) {
    implement(t.pfnAllocDevice, [](auto context, auto, auto bytes, auto, auto, void** made) {
        *made = gpu().allocate(context, bytes);
    });
    implement(t.pfnAllocHost, [](auto context, auto, auto bytes, auto, void** made) {
        *made = gpu().allocate(context, bytes);
    });
    implement(t.pfnAllocShared, [](auto context, auto, auto, auto bytes, auto, auto, void** made) {
        *made = gpu().allocate(context, bytes);
    });
    implement(t.pfnGetAddressRange,
              [](auto context, void const* address, void** start, std::size_t* size) {
                  *start = const_cast<void*>(gpu().allocation_of(context, address));
                  if (*start == nullptr) {
                      throw ze::error("no allocation holds it", ZE_RESULT_ERROR_UNKNOWN);
                  }
                  *size = gpu().size_of(*start);
              });
    implement(t.pfnFree, [](auto, void* memory) { gpu().release(memory); });
}

void fill(ze_event_pool_dditable_t& t) {
    implement(t.pfnCreate,
              [](auto, auto, auto, auto, auto* made) { *made = new _ze_event_pool_handle_t; });
    implement(t.pfnDestroy, destroy);
}

void fill(ze_event_dditable_t& t) {
    implement(t.pfnCreate, [](auto, auto, auto* made) { *made = new _ze_event_handle_t; });
    implement(t.pfnDestroy, [](auto event) {
        gpu().require_unused(event, "an event");
        delete event;
    });
    implement(t.pfnHostSignal, [](auto event) { event->signalled = true; });
    implement(t.pfnHostReset, [](auto event) { event->signalled = false; });
    implement(t.pfnHostSynchronize,
              [](auto event, auto) { wait_until([&] { return event->signalled; }); });
}

void fill(ze_command_queue_dditable_t& t) {
    implement(t.pfnCreate,
              [](auto, auto, auto, auto* made) { *made = new _ze_command_queue_handle_t; });
    implement(t.pfnDestroy, destroy);
    implement(t.pfnExecuteCommandLists, [](auto queue, auto count, auto* lists, auto) {
        for (auto* list : std::span(lists, count)) {
            for (command const& c : list->recorded) {
                gpu().timeline.submit(queue, c);
            }
        }
    });
    implement(t.pfnSynchronize,
              [](auto queue, auto) { wait_until([&] { return gpu().timeline.is_idle(queue); }); });
}

void fill(ze_command_list_dditable_t& t) {
    implement(t.pfnCreate, [](auto context, auto, auto, auto* made) {
        *made = new _ze_command_list_handle_t{context, {}};
    });
    implement(t.pfnCreateImmediate, [](auto context, auto, auto* queue, auto* made) {
        *made = new _ze_command_list_handle_t{context, queue->mode};
    });
    implement(t.pfnDestroy, destroy);
    implement(t.pfnClose, [](auto) {});
    implement(t.pfnAppendBarrier,
              [](auto list, auto... events) { append(list, ordered(events...)); });
    implement(t.pfnAppendMemoryCopy,
              [](auto list, void* to, void const* from, auto bytes, auto... events) {
                  append(list, ordered(events...), {to, from}, [=] {
                      std::memcpy(to, from, bytes);
                      ++gpu().commands_run;
                  });
              });
    implement(t.pfnAppendMemoryFill, [](auto list, void* to, void const* pattern, auto period,
                                        auto bytes, auto... events) {
        append(list, ordered(events...), {to},
               [=, kept = std::string(static_cast<char const*>(pattern), period)] {
                   for (std::size_t i = 0; i < bytes; ++i) {
                       static_cast<char*>(to)[i] = kept[i % period];
                   }
               });
    });
    implement(t.pfnAppendWriteGlobalTimestamp, [](auto list, std::uint64_t* to, auto... events) {
        append(list, ordered(events...), {to},
               [=] { *to = gpu().commands_run * ticks_per_command % (1U << clock_bits); });
    });
    implement(t.pfnAppendLaunchKernel, [](auto list, auto kernel, auto* groups, auto... events) {
        require(kernel->context == list->context, ZE_RESULT_ERROR_INVALID_ARGUMENT);
        command launch = ordered(events...);
        gpu().describe_launch(launch, kernel, *groups);
        append(list, launch);
    });
}

void fill(ze_module_dditable_t& t) {
    implement(t.pfnCreate, [](auto context, auto, auto* input, auto* made, auto* log) {
        *log = new _ze_module_build_log_handle_t;
        try {
            *made = new _ze_module_handle_t(gpu().load(context, *input));
        } catch (ze::error const& refusal) {
            (*log)->text = refusal.what();
            throw;
        }
    });
    implement(t.pfnDestroy, destroy);
    implement(t.pfnGetNativeBinary, [](auto mod, std::size_t* size, std::uint8_t* bytes) {
        auto const binary = cl::get_native_binary(mod->program.get(), gpu().processor.id());
        std::copy_n(binary.begin(), bytes != nullptr ? std::min(*size, binary.size()) : 0, bytes);
        *size = binary.size();
    });
    implement(t.pfnGetKernelNames, [](auto mod, std::uint32_t* count, char const** names) {
        *count = mod->kernel_names.size();
        for (std::uint32_t i = 0; names != nullptr && i < *count; ++i) {
            names[i] = mod->kernel_names[i].c_str();
        }
    });
}

void fill(ze_module_build_log_dditable_t& t) {
    implement(t.pfnDestroy, destroy);
    implement(t.pfnGetString, [](auto log, std::size_t* size, char* text) {
        *size = std::snprintf(text, text != nullptr ? *size : 0, "%s", log->text.c_str()) + 1;
    });
}

void fill(ze_kernel_dditable_t& t) {
    implement(t.pfnCreate, [](auto mod, auto* wanted, auto* made) {
        auto const& names = mod->kernel_names;
        require(std::count(names.begin(), names.end(), wanted->pKernelName) > 0,
                ZE_RESULT_ERROR_INVALID_KERNEL_NAME);
        *made = new _ze_kernel_handle_t{
            mod->context,
            {cl::create_kernel(mod->program.get(), wanted->pKernelName), clReleaseKernel}};
    });
    implement(t.pfnDestroy, [](auto kernel) {
        gpu().require_unused(kernel, "a kernel");
        delete kernel;
    });
    implement(t.pfnGetProperties, [](auto kernel, ze_kernel_properties_t* p) {
        p->numKernelArgs =
            cl::query<cl_uint>(clGetKernelInfo, kernel->kernel.get(), CL_KERNEL_NUM_ARGS);
    });
    implement(t.pfnSetGroupSize, [](auto kernel, auto... size) {
        require((std::size_t{size} * ...) <= gpu().processor.description().info.max_work_group_size,
                ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION);
        kernel->group = {size...};
    });
    implement(t.pfnSetArgumentValue, [](auto kernel, auto position, auto size, void const* value) {
        auto const* const bytes = static_cast<char const*>(value);
        kernel->arguments[position] = {size, {bytes, bytes != nullptr ? bytes + size : bytes}};
    });
}

} // namespace
} // namespace fftrig::test_driver

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define FFTRIG_TABLE(Name, table_type)                                                             \
    ze_result_t zeGet##Name##ProcAddrTable(ze_api_version_t, table_type* table) {                  \
        fftrig::test_driver::fill(*table);                                                         \
        return ZE_RESULT_SUCCESS;                                                                  \
    }
// NOLINTEND(bugprone-macro-parentheses)

FFTRIG_TABLE(CommandList, ze_command_list_dditable_t)
FFTRIG_TABLE(CommandQueue, ze_command_queue_dditable_t)
FFTRIG_TABLE(Context, ze_context_dditable_t)
FFTRIG_TABLE(Device, ze_device_dditable_t)
FFTRIG_TABLE(Driver, ze_driver_dditable_t)
FFTRIG_TABLE(Event, ze_event_dditable_t)
FFTRIG_TABLE(EventPool, ze_event_pool_dditable_t)
FFTRIG_TABLE(Global, ze_global_dditable_t)
FFTRIG_TABLE(Kernel, ze_kernel_dditable_t)
FFTRIG_TABLE(Mem, ze_mem_dditable_t)
FFTRIG_TABLE(Module, ze_module_dditable_t)
FFTRIG_TABLE(ModuleBuildLog, ze_module_build_log_dditable_t)
