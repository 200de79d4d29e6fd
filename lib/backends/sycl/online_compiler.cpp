#include "fftrig/sycl/online_compiler.hpp"

#include "backends/sycl/native.hpp"
#include "backends/sycl/sycl_device.hpp"
#include "offline/aot.hpp"

namespace fftrig::sycl {

module_handle_t build_native_module(std::string const& source, ::sycl::context const& context,
                                    ::sycl::device const& device,
                                    std::vector<std::string> const& options,
                                    std::vector<std::string> const& extensions) {
    return with_native(context.get_backend(), [&](auto native) {
        return reinterpret_cast<module_handle_t>(
            native.build(source, native.of(context), native.of(device), options, extensions));
    });
}

module_handle_t build_native_module(std::uint8_t const* binary, std::size_t size,
                                    module_format format, ::sycl::context const& context,
                                    ::sycl::device const& device) {
    return with_native(context.get_backend(), [&](auto native) {
        return reinterpret_cast<module_handle_t>(
            native.build(binary, size, format, native.of(context), native.of(device)));
    });
}

shared_handle<module_handle_t> make_shared_handle(module_handle_t mod, ::sycl::backend back_end) {
    return {mod, with_native(back_end, [](auto native) { return &native.release; })};
}

executable_bundle make_kernel_bundle(module_handle_t mod, bool keep_ownership,
                                     ::sycl::context const& context) {
    return with_native(context.get_backend(),
                       [&](auto native) { return native.bundle(mod, keep_ownership, context); });
}

::sycl::kernel create_kernel(executable_bundle const& bundle, std::string const& name) {
    return with_native(bundle.get_backend(),
                       [&](auto native) { return native.kernel(bundle, name); });
}

aot_binary compile_aot(transform_list const& transforms, ::sycl::context const& context,
                       ::sycl::device const& device) {
    sycl_device dev(context, device);
    return fftrig::compile_aot(transforms, dev);
}

aot_module create_aot_module(std::uint8_t const* binary, std::size_t size, module_format format,
                             ::sycl::context const& context, ::sycl::device const& device) {
    aot_module loaded = with_native(context.get_backend(), [&](auto native) {
        return native.load_aot(binary, size, format, native.of(context), native.of(device));
    });
    loaded.context_id = sycl_device(context, device).properties().context_id;
    return loaded;
}

} // namespace fftrig::sycl
