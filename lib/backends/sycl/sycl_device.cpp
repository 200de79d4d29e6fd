#include "backends/sycl/sycl_device.hpp"

#include "backends/sycl/native.hpp"
#include "backends/sycl/sycl_queue.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "fftrig/cl/device.hpp"
#include "fftrig/sycl/device.hpp"
#include "fftrig/ze/device.hpp"

namespace fftrig {

device_info get_device_info(::sycl::device const& device) {
    return sycl::with_native(device.get_backend(),
                             [&](auto native) { return get_device_info(native.of(device)); });
}

std::uint64_t get_device_id(::sycl::device const& device) {
    return sycl::with_native(device.get_backend(),
                             [&](auto native) { return get_device_id(native.of(device)); });
}

namespace sycl {

sycl_device::sycl_device(::sycl::context const& context, ::sycl::device const& id,
                         bool waits_to_release)
    : context_(context), id_(id),
      native_(with_native(context.get_backend(),
                          [&]<typename Native>(Native) -> std::unique_ptr<device> {
                              return std::make_unique<typename Native::device>(Native::of(context),
                                                                               Native::of(id));
                          })),
      properties_(native_->properties()), waits_to_release_(waits_to_release) {
    // A native plan's tables are not USM, so a cache must not mix the two.
    properties_.context_id = stable_hash(concat("sycl ", properties_.context_id));
}

kernel_handle sycl_device::find_kernel(shared_module const& mod, std::string const& name,
                                       kernel_needs needs) {
    native_->find_kernel(mod, name, needs); // It knows the kernel's limits.
    auto const bundle = make_kernel_bundle(mod.get(), /*keep_ownership=*/true, context_);
    return {new ::sycl::kernel(create_kernel(bundle, name)),
            [mod](::sycl::kernel* kernel) { delete kernel; }};
}

device_memory sycl_device::allocate(std::size_t bytes, memory_kind kind) {
    void* const memory = kind == memory_kind::unified ? ::sycl::malloc_shared(bytes, id_, context_)
                                                      : ::sycl::malloc_device(bytes, id_, context_);
    if (memory == nullptr) {
        return {};
    }
    return {{memory}, [context = context_](device_pointer p) { ::sycl::free(p.value, context); }};
}

/// SYCL frees at once, so what is still in use is kept until a later call finds it idle.
void sycl_device::release_after(std::vector<shared_event> const& events,
                                std::shared_ptr<void> const& resources) {
    if (waits_to_release_) {
        std::ranges::for_each(events, [](shared_event const& e) { wait_for_all(*e); });
        return;
    }
    struct kept {
        std::mutex mutex;
        std::vector<std::pair<std::vector<shared_event>, std::shared_ptr<void>>> all;
    };
    static auto* const in_use = new kept;
    std::lock_guard const lock(in_use->mutex);
    in_use->all.emplace_back(events, resources);
    std::erase_if(in_use->all, [](auto const& each) {
        return std::ranges::all_of(each.first, &event::is_done);
    });
}

std::unique_ptr<queue> sycl_device::make_queue(bool /*follows_default_stream*/) {
    return std::make_unique<sycl_queue>(::sycl::queue(context_, id_));
}

} // namespace sycl

} // namespace fftrig
