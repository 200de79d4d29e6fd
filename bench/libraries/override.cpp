#include "bench/libraries/override.hpp"

#include <fftrig/bad_configuration.hpp>
#include <fftrig/kernel_override.hpp>
#include <fftrig/layered_cache.hpp>

#include <cstdlib>

namespace fftrig::bench {
namespace {

constexpr char const* path_variable = "FFTRIG_BENCH_OVERRIDES";

} // namespace

void offer_overrides(std::string const& path) {
    setenv(path_variable, path.c_str(), 1);
}

std::vector<library> with_overrides(std::vector<library> libraries) {
    char const* const path = std::getenv(path_variable);
    if (path == nullptr || *path == '\0') {
        return libraries;
    }
    auto const store = std::make_shared<override_store>();
    store->load(path);
    auto const plan = [store](problem p) {
        if (!store->find_override(p.transform.to_string(), p.device.description().language())) {
            throw bad_configuration("the file has no override for " + p.transform.to_string());
        }
        layered_cache both{store.get(), p.cache};
        p.cache = &both;
        return fftrig_library().plan(p);
    };
    libraries.push_back({"override", path, plan});
    return libraries;
}

} // namespace fftrig::bench
