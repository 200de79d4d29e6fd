#include "offline/module_source.hpp"

#include "fftrig/describe.hpp"
#include "fftrig/generator.hpp"

#include <algorithm>
#include <ostream>
#include <unordered_set>

namespace fftrig {

namespace {

/// K's stride plays no part while K is 1, so some layouts can run in place only then.
std::vector<problem> aliasings_of(problem const& p) {
    std::vector<problem> all = {p};
    for (u64 const batch_count : {1, 2}) {
        problem const other = with_batch_count(p, batch_count);
        if (may_run_in_place(other) != may_run_in_place(p) && p.placement == placement::either) {
            all.push_back(other);
        }
    }
    return all;
}

} // namespace

std::vector<needed_kernel> needed_kernels(transform_list const& transforms, machine const& device,
                                          std::optional<std::uint64_t> device_id) {
    std::vector<needed_kernel> kernels;
    std::unordered_set<std::string> seen;
    for (any_transform const& each : transforms.all) {
        for (problem const& p : aliasings_of(each.get())) {
            std::vector<work_class> classes = classes_of(p, device);
            std::stable_partition(classes.begin(), classes.end(),
                                  [&](work_class w) { return w == class_of(p, device); });
            for (work_class const work : classes) {
                shared_blueprint const whole =
                    blueprint_source(p, work, device, device_id, nullptr).make();
                for (kernel const* const k : whole->schedule.kernels()) {
                    if (seen.insert(whole->signatures.at(k).name).second) {
                        kernels.push_back({whole, k});
                    }
                }
            }
        }
    }
    return kernels;
}

std::vector<std::string> names_of(std::vector<needed_kernel> const& kernels) {
    std::vector<std::string> names(kernels.size());
    std::transform(kernels.begin(), kernels.end(), names.begin(),
                   [](needed_kernel const& k) { return k.whole->signatures.at(k.code).name; });
    return names;
}

std::string module_source(std::vector<needed_kernel> const& kernels, dialect const& language) {
    std::vector<ir::function> functions;
    std::transform(kernels.begin(), kernels.end(), std::back_inserter(functions),
                   [](needed_kernel const& k) { return k.whole->code_of(*k.code); });
    return language.print(functions);
}

std::vector<std::string> generate_fft_kernels(std::ostream& os, transform_list const& transforms,
                                              device_info const& info, source_language language) {
    auto const kernels = needed_kernels(transforms, {info});
    os << module_source(kernels,
                        language == source_language::cuda ? cuda_dialect() : opencl_dialect());
    return names_of(kernels);
}

std::string describe_passes(configuration const& cfg, device_info const& info) {
    return describe_passes(any_transform(cfg), info);
}

std::string describe_passes(any_transform const& transform, device_info const& info) {
    problem const& p = transform.get();
    machine const device{info};
    return describe(blueprint_source(p, class_of(p, info), device, {}, nullptr).make()->schedule,
                    p.batch_count());
}

} // namespace fftrig
