#include "runtime/executable.hpp"

#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"
#include "fftrig/layout.hpp"
#include "runtime/admission.hpp"
#include "runtime/modules.hpp"
#include "runtime/reuse.hpp"
#include "runtime/stopwatch.hpp"
#include "runtime/tables.hpp"

#include <algorithm>
#include <stdexcept>

namespace fftrig {

namespace {

u64 alignment_of(configuration const& cfg, side_layout const& side, char const* callback) {
    if (callback != nullptr) {
        return 0;
    }
    bool const shares_real_bytes = cfg.type != transform_type::c2c && may_run_in_place(cfg);
    return shares_real_bytes ? static_cast<u64>(cfg.fp) : side.element_size;
}

/// An alignment of 0 accepts anything: only the user's callback touches such a buffer.
void check_pointer(device_pointer p, u64 alignment, char const* name) {
    if (alignment == 0) {
        return;
    }
    if (p.value == nullptr) {
        throw std::invalid_argument(concat("the ", name, " is null"));
    }
    if (!p.is_buffer_object && reinterpret_cast<std::uintptr_t>(p.value) % alignment != 0) {
        throw std::invalid_argument(
            concat("the ", name, " must be aligned to ", alignment, " bytes"));
    }
}

} // namespace

executable::executable(configuration const& cfg, device& dev, plan_options const& options)
    : executable(cfg, dev, options, loaded_overrides(cfg, dev, options)) {}

executable::executable(configuration const& cfg, device& dev, plan_options const& options,
                       loaded_overrides const& overrides)
    : executable(cfg,
                 overrides.serve_every_call() ? schedule{.fp = cfg.fp}
                                              : admit(cfg, dev.properties(), options),
                 dev, options, overrides) {}

executable::executable(configuration const& cfg, schedule planned, device& dev,
                       plan_options const& options, loaded_overrides overrides)
    : descriptor_(cfg.to_string()), runs_in_place_(may_run_in_place(cfg)),
      runs_out_of_place_(cfg.placement != placement::in_place),
      in_alignment_(alignment_of(cfg, input_layout(cfg), cfg.callbacks.load_function)),
      out_alignment_(alignment_of(cfg, output_layout(cfg), cfg.callbacks.store_function)),
      schedule_(std::move(planned)), overrides_(std::move(overrides)), recorder_(cfg) {
    if (!options.external_workspace) {
        stopwatch const timing(options.profile, &plan_profile::tables_s);
        own_workspace_ = allocate(dev, workspace_size(), "scratch");
        workspace_ = own_workspace_.get();
    }
    for (phase const& p : schedule_.phases) {
        auto& steps = phases_.emplace_back();
        for (step const& s : p.steps) {
            steps.push_back(load(s.kernel, p.k_chunk, dev, options));
        }
    }
    std::vector<loaded_step> setup;
    for (step const& s : schedule_.setup) {
        setup.push_back(load(s.kernel, 1, dev, options));
    }
    stopwatch const timing(options.profile, &plan_profile::tables_s);
    chirps_ = upload(schedule_.chirps, dev); // As large as the data, so no cache keeps them.
    for (std::size_t i = 0; i < setup.size(); ++i) {
        dev.run_now(launch_of(schedule_.setup[i], setup[i], {}, {}, 0, 0, 1));
    }
}

std::string executable::describe() const {
    return overrides_.describe() +
           (overrides_.serve_every_call() ? "" : fftrig::describe(schedule_));
}

device_memory executable::allocate(device& dev, std::size_t bytes, char const* purpose) const {
    if (bytes == 0) {
        return {};
    }
    device_memory memory = dev.allocate(bytes);
    if (!memory) {
        throw bad_configuration(concat(descriptor_, ": the device has no ", bytes,
                                       " bytes of free memory for ", purpose));
    }
    return memory;
}

device_memory executable::upload(table_set const& tables, device& dev) const {
    device_memory memory = allocate(dev, tables.size() * complex_bytes(schedule_.fp), "tables");
    if (memory) {
        dev.upload(memory.get(), compute_tables(tables, schedule_.fp));
    }
    return memory;
}

executable::loaded_step executable::load(kernel const& k, u64 batch_count, device& dev,
                                         plan_options const& options) const {
    module_recipe const recipe = recipe_for(k, descriptor_, dev);
    kernel_handle ready = obtain_kernel(recipe, dev, options);
    stopwatch const timing(options.profile, &plan_profile::tables_s);
    std::vector<std::byte> const zeros(
        k.follower.empty() ? 0 : k.units(batch_count) * sizeof(std::uint32_t));
    device_memory counters = allocate(dev, zeros.size(), "counters");
    if (counters) {
        dev.upload(counters.get(), zeros);
    }
    return {std::move(ready),
            reuse(options.cache, key_on(dev, "tables " + recipe.name),
                  [&] { return upload(k.tables, dev); }),
            counters, recipe.local_bytes};
}

void executable::set_workspace(device_pointer workspace) {
    check_pointer(workspace, workspace_size() == 0 ? 0 : complex_bytes(schedule_.fp), "workspace");
    workspace_ = workspace;
}

void executable::check_buffers(device_pointer in, device_pointer out) const {
    check_pointer(in, in_alignment_, "input");
    check_pointer(out, out_alignment_, "output");
    bool const in_place = in == out && in.value != nullptr;
    if (in_place ? !runs_in_place_ : !runs_out_of_place_) {
        throw bad_configuration(concat(descriptor_,
                                       ": the plan's placement or strides do not allow it to run ",
                                       in_place ? "in place" : "out of place"));
    }
    if (workspace_size() > 0 && workspace_.value == nullptr) {
        throw std::logic_error(concat(descriptor_, ": the plan needs ", workspace_size(),
                                      " bytes of workspace; call set_workspace first"));
    }
}

launch executable::launch_of(step const& s, loaded_step const& loaded, device_pointer in,
                             device_pointer out, u64 m, u64 k, u64 batch_count) const {
    auto const pointer = [&](operand const& o) {
        return std::array{in, out, workspace_, workspace_,
                          chirps_.get()}[static_cast<std::size_t>(o.where)];
    };
    auto const offset = [&](operand const& o) {
        return o.offset + m * o.m_stride + k * o.k_stride;
    };
    return {loaded.kernel.get(),
            s.kernel.groups(batch_count),
            s.kernel.threads,
            loaded.local_bytes,
            {pointer(s.from), pointer(s.to), pointer(s.between), loaded.counters.get(),
             loaded.tables.get(), chirps_.get(), user_, offset(s.from), offset(s.to),
             offset(s.between), batch_count}};
}

void executable::for_each_launch(device_pointer in, device_pointer out,
                                 std::function<void(launch const&)> const& enqueue) const {
    if (phases_.empty() && !overrides_.serve_every_call()) {
        return;
    }
    check_buffers(in, out);
    recorder_.count(in == out);
    if (overrides_.run(in, out, user_, enqueue)) {
        return;
    }
    std::vector<phase> const& phases = schedule_.phases;
    placement const skipped =
        in == out && in.value != nullptr ? placement::out_of_place : placement::in_place;
    auto const run_chunk = [&](std::size_t i, u64 k) {
        phase const& p = phases[i];
        u64 const count = std::min(p.k_chunk, schedule_.batch_count - k);
        for (u64 m = p.m_begin; m < p.m_end; m += p.m_chunk) {
            for (std::size_t j = 0; j < p.steps.size(); ++j) {
                enqueue(launch_of(p.steps[j], phases_[i][j], in, out, m, k, count));
            }
        }
    };
    for (std::size_t first = 0; first < phases.size(); ++first) {
        if (phases[first].continues || phases[first].serves == skipped) {
            continue;
        }
        for (u64 k = 0; k < schedule_.batch_count; k += phases[first].k_chunk) {
            for (std::size_t i = first; i == first || (i < phases.size() && phases[i].continues);
                 ++i) {
                run_chunk(i, k);
            }
        }
    }
}

} // namespace fftrig
