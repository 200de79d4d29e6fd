#include "runtime/modules.hpp"

#include "cache/environment.hpp"
#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"
#include "fftrig/layered_cache.hpp"
#include "runtime/cores.hpp"
#include "runtime/stopwatch.hpp"

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <mutex>

namespace fftrig {

namespace {

/// Lets one thread at a time look for a kernel in a cache, so that those who follow a miss find
/// what the first compiled. It is here and not in the caches so that users' caches have it too.
class exclusive_search {
  public:
    exclusive_search(jit_cache const* cache, jit_cache_key const& key) : claim_(cache, key) {
        if (cache != nullptr) {
            std::unique_lock lock(all().mutex);
            all().released.wait(lock, [&] {
                return std::count(all().claims.begin(), all().claims.end(), claim_) == 0;
            });
            all().claims.push_back(claim_);
        }
    }
    exclusive_search(exclusive_search const&) = delete;
    exclusive_search& operator=(exclusive_search const&) = delete;

    ~exclusive_search() {
        std::lock_guard const lock(all().mutex);
        std::erase(all().claims, claim_);
        all().released.notify_all();
    }

  private:
    using claim = std::pair<jit_cache const*, jit_cache_key>;

    struct registry {
        std::mutex mutex;
        std::condition_variable released;
        std::vector<claim> claims;
    };

    /// Never destroyed, as a static object may make a plan in its destructor.
    static registry& all() {
        static auto* const instance = new registry;
        return *instance;
    }

    claim claim_;
};

enum class occasion { plan, warming };

/// The way to one module: through the caches, and failing them the compiler. Only `compile` may
/// run on another thread, as it alone calls no cache.
class module_search {
  public:
    module_search(module_recipe const& recipe, device& dev, plan_options const& options,
                  occasion why, bool may_wait)
        : recipe_(recipe), dev_(dev), cache_(options.cache), profile_(options.profile), why_(why),
          key_(key_on(dev, recipe.name)), mine_(cache_, key_), module_(find_module()) {
        if (!module_) {
            ask_for_binary(may_wait);
        }
    }

    [[nodiscard]] bool must_compile() const { return source_.has_value(); }

    void compile() {
        // Some drivers take far longer to give a binary than a module.
        if (!found_.keep && why_ == occasion::plan) {
            module_ = dev_.build(source_.value());
        } else {
            found_.binary = dev_.build_binary(source_.value(),
                                              recipe_.generated ? recipe_.generated()
                                                                : std::vector<generated_kernel>());
        }
    }

    shared_module finish() {
        if (must_compile() && !module_) {
            module_ = load(found_.binary);
            if (found_.keep) {
                found_.keep(found_.binary);
            }
        }
        if (cache_ != nullptr && is_new_) {
            cache_->store(key_, module_);
        }
        return module_;
    }

  private:
    [[nodiscard]] shared_module find_module() const {
        stopwatch const timing(profile_, &plan_profile::loading_s);
        shared_module const kept = cache_ != nullptr ? cache_->get(key_) : shared_module{};
        return kept && dev_.can_run(kept.get()) ? kept : shared_module{};
    }

    void ask_for_binary(bool may_wait) {
        is_new_ = true;
        folders_ = disk_caches_from_environment();
        std::vector<jit_cache*> layers = {cache_};
        for (disk_cache& folder : folders_) {
            layers.push_back(&folder);
        }
        // Whoever tests a bundle or a folder with FFTRIG_JIT wants the answer for that alone.
        if (why_ == occasion::warming || jit_policy_from_environment() == jit_policy::allow ||
            layered_cache(layers).explain_miss(key_).empty()) {
            default_folder_ = default_kernel_cache();
            layers.push_back(default_folder_ && dev_.can_share_binaries() ? &*default_folder_
                                                                          : nullptr);
        }
        layered_cache all(layers);

        found_ = find_binary(all, may_wait);
        if (found_.binary.empty()) {
            return prepare_source(all.explain_miss(key_));
        }
        try {
            module_ = load(found_.binary);
        } catch (std::runtime_error const& refusal) {
            prepare_source(concat("the driver refused the cached one: ", refusal.what()));
        }
    }

    binary_lookup find_binary(jit_cache& cache, bool may_wait) const {
        stopwatch const timing(profile_, &plan_profile::loading_s);
        return cache.find_binary({recipe_.name, concat(dev_.architecture(), "; ", dev_.toolchain()),
                                  descriptor_of(*recipe_.asker)},
                                 may_wait);
    }

    shared_module load(std::vector<std::uint8_t> const& binary) {
        stopwatch const timing(profile_, &plan_profile::loading_s);
        return dev_.load(binary, module_format::native);
    }

    void prepare_source(std::string const& reason) {
        {
            stopwatch const timing(profile_, &plan_profile::generation_s);
            source_ = recipe_.write_source();
        }
        if (why_ == occasion::plan) {
            apply_policy(concat(reason.empty() ? "no cache holds it" : reason,
                                recipe_.has_callbacks
                                    ? "; it has callbacks, which no descriptor or recording holds, "
                                      "so pass its configuration to compile_aot or warm_cache"
                                    : ""));
        }
    }

    void apply_policy(std::string const& reason) const {
        jit_policy const policy = jit_policy_from_environment();
        if (policy == jit_policy::forbid) {
            throw bad_configuration(concat(descriptor_of(*recipe_.asker),
                                           ": FFTRIG_JIT forbids compiling ", recipe_.name, ": ",
                                           reason));
        }
        if (policy == jit_policy::warn) {
            std::fprintf(stderr, "fftrig: %s: compiling %s at run time: %s\n",
                         descriptor_of(*recipe_.asker).c_str(), recipe_.name.c_str(),
                         reason.c_str());
        }
    }

    module_recipe const& recipe_;
    device& dev_;
    jit_cache* cache_;
    plan_profile* profile_;
    occasion why_;
    jit_cache_key key_;
    exclusive_search mine_;
    shared_module module_;
    bool is_new_ = false;
    std::vector<disk_cache> folders_;
    std::optional<disk_cache> default_folder_;
    binary_lookup found_; ///< It refers to the folders.
    std::optional<std::string> source_;
};

std::map<std::string, shared_module> obtain_modules(std::span<module_recipe const> recipes,
                                                    device& dev, plan_options const& options,
                                                    occasion why) {
    // A search holds a claim. All plans make them in the order of the names, so none can deadlock.
    std::map<std::string_view, module_recipe const*> by_name;
    for (module_recipe const& recipe : recipes) {
        by_name.emplace(recipe.name, &recipe);
    }
    std::map<std::string, shared_module> modules;
    std::vector<std::pair<std::string, std::unique_ptr<module_search>>> missing;
    for (auto const& [name, recipe] : by_name) {
        // Others may be waiting for the first that is missing, so after it we wait for no process.
        auto search = std::make_unique<module_search>(*recipe, dev, options, why, missing.empty());
        if (search->must_compile()) {
            missing.emplace_back(name, std::move(search));
        } else {
            modules.emplace(name, search->finish());
        }
    }
    if (!missing.empty()) {
        stopwatch const timing(options.profile, &plan_profile::compilation_s);
        if (options.profile != nullptr) {
            options.profile->compilations += missing.size();
        }
        on_all_cores(missing.size(), [&](std::size_t i) { missing[i].second->compile(); });
    }
    // The first is kept last, so that those who wait for it then find the rest too.
    std::ranges::reverse(missing);
    for (auto const& [name, search] : missing) {
        modules.emplace(name, search->finish());
    }
    return modules;
}

} // namespace

module_recipe recipe_for(kernel const& k, blueprint const& whole, problem const& p,
                         device const& dev) {
    std::string const& name = whole.signatures.at(&k).name;
    return {.name = name,
            .entry_point = name,
            .needs = {k.threads, k.launched_local_bytes},
            .asker = &p,
            .write_source = [&] { return dev.language().print({whole.code_of(k)}); },
            .generated = [&] { return std::vector{generated_from(k, whole)}; },
            .has_callbacks = p.has_callbacks()};
}

generated_kernel generated_from(kernel const& k, blueprint const& whole) {
    static constexpr u64 zero = 0;
    kernel_signature const& signature = whole.signatures.at(&k);
    generated_kernel idle{signature.name, k.threads, {}};
    for (ir::parameter const& p : signature.parameters) {
        u64 const bytes =
            p.what == ir::parameter::kind::scale ? real_bytes(whole.schedule.fp) : sizeof(zero);
        idle.idle_arguments.push_back(p.is_pointer() ? launch_argument()
                                                     : as_scalar(zero).first(bytes));
    }
    return idle;
}

jit_cache_key key_on(device const& dev, std::string name) {
    return {std::move(name), dev.properties().device_id, dev.properties().context_id};
}

std::vector<kernel_handle> obtain_kernels(std::span<module_recipe const> recipes, device& dev,
                                          plan_options const& options) {
    auto const modules = obtain_modules(recipes, dev, options, occasion::plan);
    stopwatch const timing(options.profile, &plan_profile::loading_s);
    std::vector<kernel_handle> kernels;
    for (module_recipe const& recipe : recipes) {
        kernels.push_back(
            dev.find_kernel(modules.at(recipe.name), recipe.entry_point, recipe.needs));
    }
    return kernels;
}

void compile_ahead(module_recipe const& recipe, device& dev, jit_cache* cache) {
    obtain_modules({&recipe, 1}, dev, {cache}, occasion::warming);
}

} // namespace fftrig
