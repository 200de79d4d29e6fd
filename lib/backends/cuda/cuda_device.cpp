#include "backends/cuda/cuda_device.hpp"

#include "backends/cuda/assembler.hpp"
#include "backends/cuda/cuda_queue.hpp"
#include "codegen/ptx_printer.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "fftrig/cuda/device.hpp"
#include "fftrig/cuda/error.hpp"
#include "fftrig/cuda/online_compiler.hpp"

#include <fstream>
#include <map>
#include <utility>

namespace fftrig {

using cuda::attribute;

device_info get_device_info(CUdevice device) {
    return {attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
            {attribute(device, CU_DEVICE_ATTRIBUTE_WARP_SIZE)},
            attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
            device_type::gpu,
            handover_cache_size(get_device_id(device),
                                attribute(device, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE))};
}

std::uint64_t get_device_id(CUdevice device) {
    return 10 * attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
           attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

namespace cuda {

namespace {

device_properties properties_of(CUdevice id) {
    std::size_t memory = 0;
    FFTRIG_CU_CALL(cuDeviceTotalMem(&memory, id));
    auto const bytes_per_ms_and_unit = [&] {
        return 2 * attribute(id, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) *
               attribute(id, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8 /
               attribute(id, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    };
    return {get_device_id(id) == hopper_architecture
                ? hopper_machine(get_device_info(id), bytes_per_ms_and_unit())
                : machine{get_device_info(id)},
            get_device_id(id),
            0,
            memory,
            memory,
            true};
}

/// Unlike the handle, it is never used twice.
std::uint64_t id_of(CUcontext context) {
    unsigned long long id = 0;
    FFTRIG_CU_CALL(cuCtxGetId(context, &id));
    return id;
}

CUcontext current_or_primary() {
    CUcontext context = nullptr;
    FFTRIG_CU_CALL(cuCtxGetCurrent(&context));
    if (context == nullptr) {
        // As in the CUDA runtime, it is then held until the process ends.
        CUdevice first = 0;
        FFTRIG_CU_CALL(cuDeviceGet(&first, 0));
        FFTRIG_CU_CALL(cuDevicePrimaryCtxRetain(&context, first));
    }
    return context;
}

int resident_blocks(CUfunction function, std::uint64_t threads, std::uint64_t local_bytes) {
    int blocks = 0;
    FFTRIG_CU_CALL(cuOccupancyMaxActiveBlocksPerMultiprocessor(
        &blocks, function, static_cast<int>(threads), local_bytes));
    return blocks;
}

} // namespace

std::shared_ptr<cuda_device> cuda_device::of(CUcontext context) {
    struct registry {
        std::mutex mutex;
        std::map<std::uint64_t, std::shared_ptr<cuda_device>> by_id;
    };
    static auto* const all = new registry;
    context = context != nullptr ? context : current_or_primary();
    std::unique_lock lock(all->mutex);
    std::shared_ptr<cuda_device>& known = all->by_id[id_of(context)];
    if (!known) {
        known.reset(new cuda_device(context));
    }
    lock.unlock();
    known->release_plans_of_dead_graphs();
    return known;
}

cuda_device::cuda_device(CUcontext context) : context_(context) {
    context_scope const scope(context);
    FFTRIG_CU_CALL(cuCtxGetDevice(&id_));
    properties_ = properties_of(id_);
    properties_.context_id = id_of(context);
}

bool cuda_device::is_alive() const {
    unsigned long long id = 0;
    return driver().cuCtxGetId(context_, &id) == CUDA_SUCCESS && id == properties_.context_id;
}

dialect const& cuda_device::language() const {
    return dialect_for_cuda(properties_.device_id);
}

void* cuda_device::native_device() const {
    return reinterpret_cast<void*>(std::intptr_t{id_});
}

std::shared_ptr<void> cuda_device::enter() const {
    return std::make_shared<context_scope>(context_);
}

std::string cuda_device::architecture() const {
    return architecture_name(properties_.device_id);
}

std::string cuda_device::toolchain() const {
    return concat("CUDA ", CUDA_VERSION, ", ", driver_version());
}

std::future<void> cuda_device::start_compiler(std::string const& key) {
    static std::atomic_flag has_started;
    if (properties_.device_id < oldest_ptx_architecture || has_started.test_and_set()) {
        return {};
    }
    // With the key in its name, the driver's cache cannot have the kernel. If assembling fails, the
    // real kernels will say why.
    ir::function const empty{.name = concat("fftrig_", stable_hash(key)),
                             .fp = precision::f32,
                             .threads = 1,
                             .resident_groups = 1,
                             .local_elements = 0,
                             .lanes = 1};
    return std::async([this, empty] { assemble(language().print({empty}), context_); });
}

std::vector<std::uint8_t> cuda_device::build_binary(std::string const& source,
                                                    std::span<generated_kernel const> /*kernels*/) {
    if (is_ptx(source)) {
        try {
            std::vector<char> const image = assemble(source, context_).image;
            return {image.begin(), image.end()};
        } catch (error const& failure) {
            // A container may lack the driver's assembler, and a user may turn it off.
            if (failure.status_code() != CUDA_ERROR_JIT_COMPILER_NOT_FOUND &&
                failure.status_code() != CUDA_ERROR_JIT_COMPILATION_DISABLED) {
                throw;
            }
        }
    }
    return compile_to_native(source, properties_.device_id);
}

// Unloading a module waits for all work on the device. So does loading one, and that is where the
// modules and tables that are no longer wanted go.
shared_module cuda_device::load(std::span<std::uint8_t const> binary, module_format format) {
    unload_dead_modules();
    free_dead_tables(0);
    CUmodule mod = build_kernel_bundle(binary.data(), binary.size(), format, context_, 0);
    return {reinterpret_cast<module_handle_t>(mod), [this, mod](module_handle_t) {
                std::lock_guard const lock(mutex_);
                dead_modules_.push_back(mod);
            }};
}

void cuda_device::unload_dead_modules() {
    context_scope const scope(context_);
    std::unique_lock lock(mutex_);
    if (release_stream_ == nullptr || driver().cuStreamQuery(release_stream_) == CUDA_SUCCESS) {
        std::vector<CUmodule> const dead = std::exchange(dead_modules_, {});
        lock.unlock();
        std::ranges::for_each(dead, driver().cuModuleUnload);
    }
}

void cuda_device::free_dead_tables(std::size_t kept_bytes) {
    context_scope const scope(context_);
    std::unique_lock lock(mutex_);
    if (dead_table_bytes_ > kept_bytes) {
        dead_table_bytes_ = 0;
        std::vector<CUdeviceptr> const dead = std::exchange(dead_tables_, {});
        lock.unlock();
        std::ranges::for_each(dead, driver().cuMemFree);
    }
}

kernel_handle cuda_device::find_kernel(shared_module const& mod, std::string const& name,
                                       kernel_needs needs) {
    context_scope const scope(context_);
    auto const kernel = std::make_shared<cuda_kernel>();
    kernel->mod = mod;
    kernel->function = create_kernel(reinterpret_cast<CUmodule>(mod.get()), name);
    kernel->was_built_to_overlap =
        kernel->attribute(CU_FUNC_ATTRIBUTE_PTX_VERSION) >= oldest_overlapping_architecture;
    kernel->allow(needs.local_bytes);
    // The driver would turn as much cache into shared memory as lets one more block be resident.
    if (machine const& m = properties_.info; m.crowded_groups > 0 && needs.threads > 0) {
        auto const blocks =
            static_cast<u64>(resident_blocks(kernel->function, needs.threads, needs.local_bytes));
        if (blocks >= m.crowded_groups &&
            blocks * (needs.local_bytes + m.reserved_local_bytes) > m.crowded_local_bytes) {
            u64 const percent =
                100 * m.crowded_local_bytes / (m.local_memory_size + m.reserved_local_bytes);
            FFTRIG_CU_CALL(cuFuncSetAttribute(kernel->function,
                                              CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
                                              static_cast<int>(percent)));
        }
    }
    return kernel;
}

kernel_resources cuda_device::resources_of(launch const& work) const {
    context_scope const scope(context_);
    auto const& kernel = *static_cast<cuda_kernel*>(work.kernel);
    u64 const dynamic = driver_arguments(work).shared_bytes;
    return {
        kernel.attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) + dynamic,
        kernel.attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES),
        kernel.attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
        kernel.attribute(CU_FUNC_ATTRIBUTE_NUM_REGS),
        resident_blocks(kernel.function, work.block[0] * work.block[1] * work.block[2], dynamic)};
}

CUstream cuda_device::release_stream() {
    std::lock_guard const lock(mutex_);
    if (release_stream_ == nullptr) {
        FFTRIG_CU_CALL(cuStreamCreate(&release_stream_, CU_STREAM_NON_BLOCKING));
    }
    return release_stream_;
}

/// `cuMemAlloc` takes a lock that all processes share, and a pool does not. Null without pools.
CUmemoryPool cuda_device::pool() {
    std::lock_guard const lock(mutex_);
    CUmemPoolProps kind{};
    kind.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
    kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    kind.location.id = id_;
    if (pool_ == nullptr && driver().cuMemPoolCreate(&pool_, &kind) == CUDA_SUCCESS) {
        cuuint64_t keeps_bytes = cuuint64_t{64} << 20;
        FFTRIG_CU_CALL(
            cuMemPoolSetAttribute(pool_, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &keeps_bytes));
    }
    return pool_;
}

device_memory cuda_device::allocate(std::size_t bytes, memory_kind kind) {
    constexpr std::size_t largest_pooled_bytes = std::size_t{8} << 20;
    constexpr std::size_t most_dead_table_bytes = std::size_t{16} << 20;
    context_scope const scope(context_);
    if (kind == memory_kind::tables) {
        free_dead_tables(most_dead_table_bytes);
    }
    CUstream stream = release_stream();
    CUdeviceptr address = 0;
    auto const attempt = [&] {
        if (kind == memory_kind::pooled && bytes <= largest_pooled_bytes && pool() != nullptr) {
            CUresult const status =
                driver().cuMemAllocFromPoolAsync(&address, bytes, pool(), stream);
            return status != CUDA_SUCCESS ? status : driver().cuStreamSynchronize(stream);
        }
        return kind == memory_kind::unified
                   ? driver().cuMemAllocManaged(&address, bytes, CU_MEM_ATTACH_GLOBAL)
                   : driver().cuMemAlloc(&address, bytes);
    };
    CUresult status = attempt();
    if (status == CUDA_ERROR_OUT_OF_MEMORY) {
        FFTRIG_CU_CALL(cuStreamSynchronize(stream)); // Dropped plans may be about to free some.
        free_dead_tables(0);
        status = attempt();
    }
    if (status == CUDA_ERROR_OUT_OF_MEMORY) {
        return {};
    }
    check(status, "allocating memory");
    if (kind == memory_kind::tables) {
        return {{reinterpret_cast<void*>(address)}, [this, address, bytes](device_pointer) {
                    std::lock_guard const lock(mutex_);
                    dead_tables_.push_back(address);
                    dead_table_bytes_ += bytes;
                }};
    }
    return {{reinterpret_cast<void*>(address)}, [this, address, stream](device_pointer) {
                if (is_alive()) {
                    context_scope const inside(context_);
                    if (driver().cuMemFreeAsync(address, stream) != CUDA_SUCCESS) {
                        driver().cuStreamSynchronize(stream);
                        driver().cuMemFree(address);
                    }
                }
            }};
}

region cuda_device::locate(device_pointer p, std::uint64_t needed) const {
    region found = device::locate(p, needed);
    // Mapped ranges may continue one another, so only a plain or a pooled allocation has an end.
    std::array which = {CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                        CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE,
                        CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE};
    std::array<std::uint64_t, which.size()> answers = {};
    auto& [begin, size, is_plain, pool] = answers;
    std::array<void*, which.size()> places = {&begin, &size, &is_plain, &pool};
    if (driver().cuPointerGetAttributes(which.size(), which.data(), places.data(), found.start) ==
            CUDA_SUCCESS &&
        (is_plain != 0 || pool != 0) && found.start - begin < size) {
        found.bytes = begin + size - found.start;
    }
    return found;
}

void cuda_device::release_after(std::vector<shared_event> const& events,
                                std::shared_ptr<void> const& /*resources*/) {
    if (!events.empty() && is_alive()) {
        context_scope const scope(context_);
        for (shared_event const& each : events) {
            if (!each->is_done()) {
                driver().cuStreamWaitEvent(release_stream(), static_cast<CUevent>(each->native()),
                                           0);
            }
        }
    }
    release_plans_of_dead_graphs();
}

void cuda_device::release_later(std::shared_ptr<void const> plan) {
    std::lock_guard const lock(graphs_mutex_);
    plans_of_dead_graphs_.push_back(std::move(plan));
}

void cuda_device::release_plans_of_dead_graphs() {
    std::unique_lock lock(graphs_mutex_);
    auto const plans = std::exchange(plans_of_dead_graphs_, {});
    lock.unlock();
}

std::unique_ptr<queue> cuda_device::make_queue(bool follows_default_stream) {
    context_scope const scope(context_);
    CUstream stream = nullptr;
    FFTRIG_CU_CALL(cuStreamCreate(&stream, follows_default_stream ? CU_STREAM_DEFAULT
                                                                  : CU_STREAM_NON_BLOCKING));
    return std::make_unique<cuda_queue>(*this, stream,
                                        shared_handle<CUstream>(stream, driver().cuStreamDestroy));
}

std::unique_ptr<queue> cuda_device::borrow_queue(void* native) {
    return std::make_unique<cuda_queue>(*this, static_cast<CUstream>(native));
}

void cuda_device::wait_for(void* native_event) {
    FFTRIG_CU_CALL(cuEventSynchronize(static_cast<CUevent>(native_event)));
}

void cuda_device::finish_all() {
    context_scope const scope(context_);
    FFTRIG_CU_CALL(cuCtxSynchronize());
}

std::vector<listed_device> list_devices() {
    int count = 0;
    int api = 0;
    try {
        FFTRIG_CU_CALL(cuDeviceGetCount(&count));
    } catch (error const&) {
        return {};
    }
    FFTRIG_CU_CALL(cuDriverGetVersion(&api));
    std::string const version = concat("CUDA ", api / 1000, '.', api % 1000 / 10);
    std::string release;
    std::ifstream("/sys/module/nvidia/version") >> release;

    std::vector<listed_device> found;
    for (int i = 0; i < count; ++i) {
        CUdevice id = 0;
        FFTRIG_CU_CALL(cuDeviceGet(&id, i));
        std::array<char, 256> name{};
        FFTRIG_CU_CALL(cuDeviceGetName(name.data(), static_cast<int>(name.size()) - 1, id));
        auto const open = [id](bool makes_current) {
            CUcontext context = nullptr;
            FFTRIG_CU_CALL(cuDevicePrimaryCtxRetain(&context, id));
            if (makes_current) {
                FFTRIG_CU_CALL(cuCtxSetCurrent(context));
            }
            return std::shared_ptr<device>(cuda_device::of(context).get(), [id](device*) {
                driver().cuDevicePrimaryCtxRelease(id);
            });
        };
        found.push_back(
            {name.data(), release.empty() ? version : concat(release, " (", version, ')'),
             properties_of(id), attribute(id, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE), open});
    }
    return found;
}

} // namespace cuda

} // namespace fftrig
