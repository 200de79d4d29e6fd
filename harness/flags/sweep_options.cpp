#include "harness/flags/sweep_options.hpp"

#include "harness/device/catalogue.hpp"
#include "harness/usage_error.hpp"

#include <fftrig/kernel_override.hpp>

#include <cstdlib>

namespace fftrig::verify {

std::vector<sweep_case> select_cases(sweep_options const& options) {
    selection all = options.cases;
    if (!options.overrides.empty()) {
        override_store store;
        store.load(options.overrides);
        device_description const dev = choose_device(options.device);
        auto const overridden = store.descriptors(dev.language());
        if (overridden.empty()) {
            throw usage_error(options.overrides + ": holds no override in the language of " +
                              dev.id);
        }
        all.descriptors.insert(all.descriptors.end(), overridden.begin(), overridden.end());
    }
    return select_cases(all);
}

void spare_default_cache(std::size_t cases) {
    constexpr std::size_t most_cached_cases = 16;
    if (cases > most_cached_cases) {
        setenv("FFTRIG_CACHE", "off", 0);
    }
}

} // namespace fftrig::verify
