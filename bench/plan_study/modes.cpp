#include "bench/plan_study/modes.hpp"

#include "bench/measure/plan_time.hpp"
#include "cache/files.hpp"

#include <fftrig/disk_cache.hpp>
#include <fftrig/text_file.hpp>

#include <array>
#include <filesystem>

namespace fftrig::bench {
namespace {

constexpr char const* bundle_file = "/kernels.aot";

std::string stored_plan(library const& peer, std::string const& folder) {
    return folder + "/" + peer.name + ".plan";
}

aot_cache load_bundle(verify::device& dev, std::string const& path) {
    aot_cache cache;
    cache.register_module(dev.create_aot_module(read_file(path, UINT64_MAX)));
    return cache;
}

} // namespace

char const* to_string(plan_mode mode) {
    return std::array{"default", "jit", "memory", "disk", "aot"}.at(static_cast<std::size_t>(mode));
}

std::vector<plan_mode> modes_of(library const& l) {
    std::vector modes = {plan_mode::by_default, plan_mode::jit, plan_mode::memory};
    if (l.is_ours() || l.stores_plans) {
        modes.push_back(plan_mode::disk);
    }
    if (l.is_ours()) {
        modes.push_back(plan_mode::aot);
    }
    return modes;
}

void store_plan(library const& l, plan_mode mode, problem const& p, std::string const& folder) {
    std::filesystem::create_directories(folder);
    if (!l.is_ours()) {
        problem storing = p;
        storing.store_to = stored_plan(l, folder);
        l.plan(storing);
    } else if (mode == plan_mode::disk) {
        disk_cache cache(folder);
        p.device.warm_cache({p.transform}, &cache);
    } else {
        auto const bundle = pack_aot_bundle({p.device.compile_aot({p.transform})});
        write_file(folder + bundle_file,
                   {reinterpret_cast<char const*>(bundle.data()), bundle.size()});
    }
}

library in_mode(library l, plan_mode mode, std::string const& folder) {
    if (mode == plan_mode::by_default) {
        l.plan = [plain = l](problem p) {
            p.cache = nullptr;
            return plain.plan(p);
        };
    }
    if (!is_stored(mode)) {
        return l;
    }
    l.plan = [=, plain = l](problem p) {
        disk_cache disk(folder);
        aot_cache aot;
        if (!plain.is_ours()) {
            p.load_from = stored_plan(plain, folder);
        } else if (mode == plan_mode::disk) {
            p.cache = &disk;
        } else {
            double const loading =
                seconds_for([&] { aot = load_bundle(p.device, folder + bundle_file); });
            if (p.profile != nullptr) {
                p.profile->loading_s += loading;
            }
            p.cache = &aot;
        }
        return plain.plan(p);
    };
    return l;
}

} // namespace fftrig::bench
