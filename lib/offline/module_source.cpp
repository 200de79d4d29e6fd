#include "offline/module_source.hpp"

#include "codegen/generate.hpp"
#include "fftrig/describe.hpp"
#include "fftrig/generator.hpp"
#include "fftrig/layout.hpp"
#include "tune/tuned_schedule.hpp"

#include <algorithm>
#include <ostream>
#include <unordered_set>

namespace fftrig {

std::vector<needed_kernel> needed_kernels(std::vector<configuration> const& cfgs,
                                          device_info const& info,
                                          std::optional<std::uint64_t> device_id) {
    std::vector<needed_kernel> kernels;
    std::unordered_set<std::string> seen;
    for (configuration cfg : cfgs) {
        auto const add = [&](std::vector<step> const& steps) {
            for (step const& s : steps) {
                if (std::string name = kernel_name(s.kernel); seen.insert(name).second) {
                    kernels.push_back({s.kernel, std::move(name), cfg.to_string()});
                }
            }
        };
        validate(cfg);
        std::size_t const own = std::max<std::size_t>(cfg.shape[cfg.dim + 1], 1);
        std::size_t const of_other_class = own > max_small_batch ? 1 : max_small_batch + 1;
        for (std::size_t const batch_count : {own, of_other_class}) {
            cfg.shape[cfg.dim + 1] = batch_count;
            schedule const planned = tuned_schedule(cfg, info, device_id).make();
            for (phase const& p : planned.phases) {
                add(p.steps);
            }
            add(planned.setup);
        }
    }
    return kernels;
}

std::vector<std::string> names_of(std::vector<needed_kernel> const& kernels) {
    std::vector<std::string> names(kernels.size());
    std::transform(kernels.begin(), kernels.end(), names.begin(),
                   [](needed_kernel const& k) { return k.name; });
    return names;
}

std::string module_source(std::vector<needed_kernel> const& kernels, dialect const& language) {
    std::vector<ir::function> functions;
    std::transform(kernels.begin(), kernels.end(), std::back_inserter(functions),
                   [](needed_kernel const& k) { return generate(k.code); });
    return language.print(functions);
}

std::vector<std::string> generate_fft_kernels(std::ostream& os,
                                              std::vector<configuration> const& cfgs,
                                              device_info const& info, source_language language) {
    auto const kernels = needed_kernels(cfgs, info);
    os << module_source(kernels,
                        language == source_language::cuda ? cuda_dialect() : opencl_dialect());
    return names_of(kernels);
}

std::string describe_passes(configuration const& cfg, device_info const& info) {
    validate(cfg);
    return describe(tuned_schedule(cfg, info, std::nullopt).make());
}

} // namespace fftrig
