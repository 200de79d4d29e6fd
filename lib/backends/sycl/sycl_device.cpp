#include "backends/sycl/sycl_device.hpp"

#include "backends/sycl/native.hpp"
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

sycl_device::sycl_device(::sycl::context const& context, ::sycl::device const& id)
    : native_(with_native(context.get_backend(),
                          [&]<typename Native>(Native) -> std::unique_ptr<device> {
                              return std::make_unique<typename Native::device>(Native::of(context),
                                                                               Native::of(id));
                          })),
      properties_(native_->properties()), own_queue_(context, id) {
    // A native plan's tables are not USM, so a cache must not mix the two.
    properties_.context_id = stable_hash(concat("sycl ", properties_.context_id));
}

kernel_handle sycl_device::find_kernel(shared_handle<module_handle_t> const& mod,
                                       std::string const& name, std::uint64_t /*local_bytes*/) {
    auto const bundle =
        make_kernel_bundle(mod.get(), /*keep_ownership=*/true, own_queue_.get_context());
    return {new ::sycl::kernel(create_kernel(bundle, name)),
            [mod](void* kernel) { delete static_cast<::sycl::kernel*>(kernel); }};
}

device_memory sycl_device::allocate(std::size_t bytes) {
    void* const memory = ::sycl::malloc_device(bytes, own_queue_);
    if (memory == nullptr) {
        return {};
    }
    return {{memory}, [context = own_queue_.get_context()](device_pointer p) {
                ::sycl::free(p.value, context);
            }};
}

void sycl_device::upload(device_pointer to, std::span<std::byte const> bytes) {
    own_queue_.memcpy(to.value, bytes.data(), bytes.size()).wait_and_throw();
}

void sycl_device::run_now(launch const& work) {
    submit(own_queue_, work, {}).wait_and_throw();
}

::sycl::event submit(::sycl::queue& queue, launch const& work,
                     std::vector<::sycl::event> const& wait_for) {
    // In SYCL the last axis is the fastest.
    auto const reversed = [](std::array<std::uint64_t, 3> const& e) {
        return ::sycl::range<3>(e[2], e[1], e[0]);
    };
    return queue.submit([&](::sycl::handler& group) {
        group.depends_on(wait_for);
        int position = 0;
        work.for_each_argument([&]<typename T>(T argument) {
            if constexpr (std::is_same_v<T, device_pointer>) {
                group.set_arg(position++, argument.value);
            } else {
                group.set_arg(position++, argument);
            }
        });
        auto const block = reversed(work.block());
        group.parallel_for(::sycl::nd_range<3>(reversed(work.grid()) * block, block),
                           *static_cast<::sycl::kernel*>(work.kernel));
    });
}

} // namespace sycl

} // namespace fftrig
