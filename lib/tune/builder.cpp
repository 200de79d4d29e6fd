#include "tune/builder.hpp"

#include "core/text.hpp"

namespace fftrig::tune {

namespace {

constexpr std::size_t most_modules = 256;

launcher in_order(std::vector<std::string> kernels) {
    return [kernels = std::move(kernels)](compute_interface& device) {
        for (std::string const& name : kernels) {
            if (device.is_profiling()) {
                device.profile_kernel(name);
            } else {
                device.run_kernel_async(name, device.default_queue());
            }
        }
    };
}

} // namespace

std::vector<built_candidate> builder::build(std::vector<setting> const& settings) {
    if (modules_by_source_.size() > most_modules) {
        modules_by_source_.clear();
    }
    std::vector<built_candidate> all;
    all.reserve(settings.size());
    for (setting const& s : settings) {
        all.push_back({s});
    }
    for (auto const step : {&builder::start, &builder::finish}) {
        for (built_candidate& built : all) {
            try {
                if (!built.failure) {
                    (this->*step)(built);
                }
            } catch (std::exception const& error) {
                built.failure = error.what();
            }
        }
    }
    // A candidate that failed may have left others of its kernels compiling.
    for (auto const& [source, mod] : modules_by_source_) {
        mod.wait();
    }
    return all;
}

void builder::start(built_candidate& built) {
    candidate const made = make_candidate_(built.setting);
    std::vector<std::string> names;
    for (kernel const& k : made.kernels) {
        if (!built.kernels.emplace(k.name, built_kernel{k}).second) {
            throw std::invalid_argument(concat("two kernels are named '", k.name, '\''));
        }
        names.push_back(k.name);
        if (!modules_by_source_.contains(k.source)) {
            modules_by_source_.emplace(
                k.source, std::async(std::launch::async, &device::build, &device_, k.source));
        }
    }
    built.launch = made.launch ? made.launch : in_order(names);
}

void builder::finish(built_candidate& built) {
    for (auto& [name, k] : built.kernels) {
        k.mod = modules_by_source_.at(k.description.source).get();
        k.handle = device_.find_kernel(k.mod, name, {});
    }
}

} // namespace fftrig::tune
