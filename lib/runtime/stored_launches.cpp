#include "runtime/stored_launches.hpp"

#include "cache/environment.hpp"

namespace fftrig {

namespace {

shared_launch_list read_or_plan(blueprint_source const& source, std::string const& key,
                                bool may_be_stored, std::function<void()> const& before_planning) {
    // A tuned one is planned each time, which is when a stale entry is noticed.
    std::optional<disk_cache> folder = source.is_tuned() ? std::nullopt : default_launch_cache();
    binary_lookup found;
    if (folder) {
        found = folder->find_binary({key, std::string(planner_digest())}, false);
    }
    if (may_be_stored && !found.binary.empty()) {
        if (shared_launch_list stored = launch_list_from(found.binary)) {
            return stored;
        }
    }
    before_planning();
    shared_launch_list planned = list_launches(source.make());
    if (found.keep) {
        found.keep(to_bytes(*planned));
    }
    return planned;
}

} // namespace

shared_launch_list obtain_launches(blueprint_source const& source, jit_cache* cache,
                                   bool may_be_stored,
                                   std::function<void()> const& before_planning) {
    jit_cache_key const key{source.key()};
    shared_launch_list list;
    if (cache != nullptr && may_be_stored) {
        list = std::static_pointer_cast<launch_list const>(cache->get_part(key));
    }
    if (!list) {
        list = read_or_plan(source, key.kernel_name, may_be_stored, before_planning);
        if (cache != nullptr) {
            cache->store_part(key, list);
        }
    }
    return list;
}

std::vector<module_recipe> recipes_for(launch_list const& launches, problem const& p,
                                       device const& dev) {
    std::vector<module_recipe> recipes;
    if (launches.origin) {
        for (kernel const* const k : launches.origin->schedule.kernels()) {
            recipes.push_back(recipe_for(*k, *launches.origin, p, dev));
        }
        return recipes;
    }
    for (listed_kernel const* const k : launches.kernels()) {
        recipes.push_back({.name = k->name,
                           .entry_point = k->name,
                           .needs = {k->threads, k->local_bytes},
                           .asker = &p,
                           .write_source = []() -> std::string { throw code_is_needed(); }});
    }
    return recipes;
}

} // namespace fftrig
