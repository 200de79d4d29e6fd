#include "fftrig/layered_cache.hpp"

#include "core/text.hpp"

namespace fftrig {

namespace {

template <typename Ask>
auto first_answer(std::vector<jit_cache*> const& layers, Ask ask) {
    decltype(ask(*layers.front())) answer;
    for (auto layer = layers.begin(); layer != layers.end() && !answer; ++layer) {
        answer = ask(**layer);
    }
    return answer;
}

} // namespace

layered_cache::layered_cache(std::vector<jit_cache*> layers) : layers_(std::move(layers)) {
    std::erase(layers_, nullptr);
}

shared_handle<module_handle_t> layered_cache::get(jit_cache_key const& key) const {
    auto mod = first_answer(layers_, [&](jit_cache const& layer) { return layer.get(key); });
    counter_.count_lookup(static_cast<bool>(mod));
    return mod;
}

void layered_cache::store(jit_cache_key const& key, shared_handle<module_handle_t> mod) {
    for (jit_cache* const layer : layers_) {
        layer->store(key, mod);
    }
    counter_.count_store();
}

binary_lookup layered_cache::find_binary(binary_key const& key, bool may_wait) {
    std::vector<decltype(binary_lookup::keep)> keepers;
    auto const keep_in_all = [](auto const& all, std::vector<std::uint8_t> const& binary) {
        for (auto const& keep : all) {
            keep(binary);
        }
    };
    for (jit_cache* const layer : layers_) {
        // Waiting for a second layer while others wait for us at the first could deadlock.
        binary_lookup found = layer->find_binary(key, may_wait && keepers.empty());
        if (!found.binary.empty()) {
            counter_.count_late_hit();
            keep_in_all(keepers, found.binary);
            return found;
        }
        if (found.keep) {
            keepers.push_back(std::move(found.keep));
        }
    }
    if (keepers.empty()) {
        return {};
    }
    return {.keep = std::bind_front(keep_in_all, std::move(keepers))};
}

std::shared_ptr<void const> layered_cache::get_part(jit_cache_key const& key) const {
    return first_answer(layers_, [&](jit_cache const& layer) { return layer.get_part(key); });
}

void layered_cache::store_part(jit_cache_key const& key, std::shared_ptr<void const> const& part) {
    for (jit_cache* const layer : layers_) {
        layer->store_part(key, part);
    }
}

std::shared_ptr<kernel_override const>
layered_cache::find_override(std::string const& descriptor, source_language language) const {
    return first_answer(
        layers_, [&](jit_cache const& layer) { return layer.find_override(descriptor, language); });
}

std::string layered_cache::explain_miss(jit_cache_key const& key) const {
    std::vector<std::string> reasons;
    for (jit_cache const* const layer : layers_) {
        if (std::string reason = layer->explain_miss(key); !reason.empty()) {
            reasons.push_back(std::move(reason));
        }
    }
    return join(reasons, "; ");
}

} // namespace fftrig
