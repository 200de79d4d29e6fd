#include "runtime/modules.hpp"

#include "codegen/generate.hpp"
#include "codegen/printer.hpp"

namespace fftrig {

kernel_handle obtain_kernel(kernel const& k, device& dev, jit_cache* cache) {
    jit_cache_key const key{kernel_name(k), dev.properties().device_id,
                            dev.properties().context_id};
    shared_handle<module_handle_t> mod;
    if (cache != nullptr) {
        mod = cache->get(key);
    }
    if (!mod) {
        mod = dev.build(print_module({generate(k)}, dev.language()));
        if (cache != nullptr) {
            cache->store(key, mod);
        }
    }
    return dev.find_kernel(mod, key.kernel_name, k.local_bytes());
}

} // namespace fftrig
