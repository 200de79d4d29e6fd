#include "harness/device/device.hpp"

#include "backends/catalogue.hpp"
#include "harness/device/catalogue.hpp"
#include "harness/usage_error.hpp"
#include "offline/aot.hpp"
#include "offline/warming.hpp"
#include "runtime/engine.hpp"
#include "runtime/executable.hpp"

#include <map>
#include <utility>

namespace fftrig::verify {
namespace {

constexpr char const* cuda_prelude = R"(
#define KERNEL extern "C" __global__ void
#define FUNCTION __device__
#define GLOBAL
#define ITEM ((u64)blockIdx.x * blockDim.x + threadIdx.x)
typedef unsigned long long u64;
)";

constexpr char const* opencl_prelude = R"(
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define KERNEL kernel void
#define FUNCTION
#define GLOBAL global
#define ITEM ((u64)get_global_id(0))
typedef ulong u64;
)";

} // namespace

struct device::state {
    [[nodiscard]] device_pointer at(void* native) const { return {native, has_buffer_objects}; }

    /// For destructors.
    void settle() const noexcept {
        try {
            commands->finish();
        } catch (std::exception const&) {
            // A device that is lost runs nothing more, and the next call reports it.
        }
    }

    std::shared_ptr<fftrig::device> base;
    std::unique_ptr<fftrig::queue> commands;
    bool has_buffer_objects;
    std::vector<shared_event> marks = {}; ///< Start, stop, start, stop...
};

device::device(std::string const& id) {
    for (back_end const& b : back_ends()) {
        std::string const prefix = b.name + std::string(":");
        auto const all = id.starts_with(prefix) ? b.list() : std::vector<listed_device>();
        for (std::size_t i = 0; i < all.size(); ++i) {
            if (id == prefix + std::to_string(i)) {
                description_ = describe(all[i], id);
                std::shared_ptr<fftrig::device> const base = all[i].open(true);
                // Peers upload their tables on the default stream, and our queue must wait for it.
                state_ = std::make_unique<state>(
                    state{base, base->make_queue(true), description_.back_end() == "opencl"});
                return;
            }
        }
    }
    throw usage_error("there is no device '" + id + "'");
}

device::~device() = default;

native_handle device::context() const {
    return {state_->base->native_context()};
}

native_handle device::id() const {
    return {state_->base->native_device()};
}

native_handle device::queue() const {
    return {state_->commands->native()};
}

buffer device::allocate(std::size_t bytes) {
    bytes = std::max(bytes, sizeof(std::uint32_t)); // OpenCL has no empty buffers.
    device_memory const memory = state_->base->allocate(bytes, memory_kind::pooled);
    if (!memory) {
        throw std::runtime_error("the device has no " + std::to_string(bytes) +
                                 " bytes of free memory");
    }
    return {{memory.get().value, [memory, on = state_.get()](void*) { on->settle(); }}, bytes};
}

void device::upload(buffer const& to, void const* from, std::size_t bytes) {
    state_->commands->copy(state_->at(to.native()), at_address(from), bytes);
    finish();
}

void device::download(void* to, buffer const& from, std::size_t bytes) {
    state_->commands->copy({to}, state_->at(from.native()), bytes);
    finish();
}

void device::copy(buffer const& to, buffer const& from, std::size_t bytes) {
    state_->commands->copy(state_->at(to.native()), state_->at(from.native()), bytes);
}

void device::fill(buffer const& target, std::uint32_t word) {
    state_->commands->fill(state_->at(target.native()), word, target.bytes);
}

void device::finish() {
    state_->commands->finish();
}

std::function<void()> device::capture(std::function<void()> const& work) {
    return state_->commands->capture(work);
}

void device::start_timer() {
    state_->marks.push_back(state_->commands->mark(true));
}

double device::take_timed_seconds() {
    std::vector<shared_event> const marks = std::exchange(state_->marks, {});
    finish();
    double seconds = 0;
    for (std::size_t i = 0; i + 1 < marks.size(); i += 2) {
        seconds += marks[i + 1]->seconds_since(*marks[i]);
    }
    return seconds;
}

program device::compile(std::string const& source) {
    bool const is_cuda = description_.language() == source_language::cuda;
    shared_module const mod =
        state_->base->build((is_cuda ? cuda_prelude : opencl_prelude) + source);
    shared_handle const kernels(std::make_shared<std::map<std::string, kernel_handle>>(),
                                [on = state_.get()](auto const&) { on->settle(); });
    return [this, mod, kernels](char const* name, std::size_t items,
                                std::initializer_list<kernel_argument> given) {
        kernel_handle& found = (*kernels.get())[name];
        found = found ? found : state_->base->find_kernel(mod, name, {});
        std::vector<launch_argument> arguments;
        for (kernel_argument const& a : given) {
            arguments.emplace_back(scalar_bytes(static_cast<std::byte const*>(a.data), a.size));
        }
        u64 const group = std::min<u64>(256, description_.info.max_work_group_size);
        state_->commands->start(
            {found.get(), {ceil_div(items, group), 1, 1}, {group, 1, 1}, 0, arguments});
    };
}

/// Like the public functions it starts from the queue, so a plan takes the same time.
std::unique_ptr<device_plan> device::make_plan(any_transform const& transform,
                                               plan_options const& options) {
    return std::make_unique<device_plan>(
        transform.get(),
        std::make_shared<executable>(transform.get(), state_->commands->find_device(), options),
        *this);
}

void device::warm_cache(std::vector<any_transform> const& transforms, jit_cache* cache) {
    warm_on_all_cores(transforms, cache, *state_->base);
}

aot_binary device::compile_aot(std::vector<any_transform> const& transforms) {
    return fftrig::compile_aot(transforms, *state_->base);
}

aot_module device::create_aot_module(std::vector<std::uint8_t> const& bundle) {
    return load_aot_bundle(bundle, *state_->base);
}

std::vector<std::uint8_t> device::compile_to_native(std::string const& source) {
    return state_->base->build_binary(source, {});
}

tune::compute_device device::compute_device() {
    return tune::with_queues(state_->base, 2);
}

tune::argument device::as_argument(buffer const& b, std::size_t offset) const {
    return {tune::argument::kind::user_buffer, b.bytes, {}, b.native(),
            state_->has_buffer_objects,        offset};
}

device_plan::~device_plan() {
    if (ready_->dev().properties().releases_at_once) {
        device_.state_->settle();
    }
}

void device_plan::execute(buffer const& in, buffer const& out, double scale) const {
    device::state const& on = *device_.state_;
    auto const at = [&](buffer const& b, std::size_t offset) {
        return on.at(b.native()).moved(static_cast<std::int64_t>(offset));
    };
    ready_->execute(*on.commands,
                    {at(in, in_.origin), at(out, out_.origin), on.at(workspace_), on.at(user_),
                     scale, on.at(filter_), at(in, in_.origin + in_.imaginary_distance),
                     at(out, out_.origin + out_.imaginary_distance)});
}

std::size_t device_plan::workspace_size() const {
    return ready_->workspace_size();
}

std::string device_plan::describe() const {
    return ready_->describe();
}

} // namespace fftrig::verify
