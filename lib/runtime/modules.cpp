#include "runtime/modules.hpp"

#include "cache/environment.hpp"
#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"
#include "fftrig/layered_cache.hpp"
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

/// The way to one module: through the caches, and failing them the compiler.
class module_search {
  public:
    module_search(module_recipe const& recipe, device& dev, plan_options const& options,
                  occasion why)
        : recipe_(recipe), dev_(dev), cache_(options.cache), profile_(options.profile), why_(why),
          key_(key_on(dev, recipe.name)) {}

    shared_module run() {
        exclusive_search const mine(cache_, key_);
        if (shared_module kept = find_module()) {
            return kept;
        }
        shared_module made = load_or_compile();
        if (cache_ != nullptr) {
            cache_->store(key_, made);
        }
        return made;
    }

  private:
    [[nodiscard]] shared_module find_module() const {
        stopwatch const timing(profile_, &plan_profile::loading_s);
        shared_module const kept = cache_ != nullptr ? cache_->get(key_) : shared_module{};
        return kept && dev_.can_run(kept.get()) ? kept : shared_module{};
    }

    shared_module load_or_compile() {
        std::vector<disk_cache> folders = disk_caches_from_environment();
        std::vector<jit_cache*> layers = {cache_};
        for (disk_cache& folder : folders) {
            layers.push_back(&folder);
        }
        layered_cache all(layers);

        binary_lookup const found = find_binary(all);
        if (found.binary.empty()) {
            return compile(found, all.explain_miss(key_));
        }
        try {
            return load(found.binary);
        } catch (std::runtime_error const& refusal) {
            return compile(found, concat("the driver refused the cached one: ", refusal.what()));
        }
    }

    binary_lookup find_binary(jit_cache& cache) const {
        stopwatch const timing(profile_, &plan_profile::loading_s);
        return cache.find_binary(
            {recipe_.name, concat(dev_.architecture(), "; ", dev_.toolchain()), recipe_.descriptor},
            true);
    }

    shared_module load(std::vector<std::uint8_t> const& binary) {
        stopwatch const timing(profile_, &plan_profile::loading_s);
        return dev_.load(binary, module_format::native);
    }

    shared_module compile(binary_lookup const& missed, std::string const& reason) {
        if (why_ == occasion::plan) {
            apply_policy(concat(reason.empty() ? "no cache holds it" : reason,
                                recipe_.has_callbacks
                                    ? "; it has callbacks, which no descriptor or recording holds, "
                                      "so pass its configuration to compile_aot or warm_cache"
                                    : ""));
        }
        std::string const source = generate_source();
        std::vector<std::uint8_t> binary;
        {
            stopwatch const timing(profile_, &plan_profile::compilation_s);
            if (profile_ != nullptr) {
                ++profile_->compilations;
            }
            // Some drivers take far longer to give a binary than a module.
            if (!missed.keep && why_ == occasion::plan) {
                return dev_.build(source);
            }
            binary = dev_.build_binary(source, recipe_.generated ? recipe_.generated()
                                                                 : std::vector<generated_kernel>());
        }
        shared_module loaded = load(binary);
        if (missed.keep) {
            missed.keep(binary);
        }
        return loaded;
    }

    [[nodiscard]] std::string generate_source() const {
        stopwatch const timing(profile_, &plan_profile::generation_s);
        return recipe_.write_source();
    }

    void apply_policy(std::string const& reason) const {
        jit_policy const policy = jit_policy_from_environment();
        if (policy == jit_policy::forbid) {
            throw bad_configuration(concat(recipe_.descriptor, ": FFTRIG_JIT forbids compiling ",
                                           recipe_.name, ": ", reason));
        }
        if (policy == jit_policy::warn) {
            std::fprintf(stderr, "fftrig: %s: compiling %s at run time: %s\n",
                         recipe_.descriptor.c_str(), recipe_.name.c_str(), reason.c_str());
        }
    }

    module_recipe const& recipe_;
    device& dev_;
    jit_cache* cache_;
    plan_profile* profile_;
    occasion why_;
    jit_cache_key key_;
};

} // namespace

module_recipe recipe_for(kernel const& k, blueprint const& whole, problem const& p,
                         device const& dev) {
    std::string const& name = whole.signatures.at(&k).name;
    return {.name = name,
            .entry_point = name,
            .needs = {k.threads, k.launched_local_bytes},
            .descriptor = descriptor_of(p),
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

kernel_handle obtain_kernel(module_recipe const& recipe, device& dev, plan_options const& options) {
    shared_module const mod = module_search(recipe, dev, options, occasion::plan).run();
    stopwatch const timing(options.profile, &plan_profile::loading_s);
    return dev.find_kernel(mod, recipe.entry_point, recipe.needs);
}

void compile_ahead(module_recipe const& recipe, device& dev, jit_cache* cache) {
    module_search(recipe, dev, {cache}, occasion::warming).run();
}

} // namespace fftrig
