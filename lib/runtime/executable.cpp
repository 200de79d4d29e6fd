#include "runtime/executable.hpp"

#include "cache/environment.hpp"
#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"
#include "runtime/environment_files.hpp"
#include "runtime/limits.hpp"
#include "runtime/modules.hpp"
#include "runtime/reuse.hpp"
#include "runtime/stopwatch.hpp"
#include "runtime/stored_launches.hpp"
#include "runtime/tables.hpp"

#include <algorithm>
#include <memory_resource>

namespace fftrig {

namespace {

/// A replay saves the host 2 to 3 microseconds for each launch, but cannot overlap the work before
/// it, which costs the device 1. On Hopper, the two meet at about this size.
bool is_bound_by_the_host(problem const& p) {
    return work_bytes(p) <= u64{4} << 20;
}

} // namespace

/// A queue apart from the user's, made only if there is something to upload.
class executable::uploader {
  public:
    explicit uploader(executable const& plan) : plan_(plan) {}

    queue& own_queue() {
        return *(queue_ = queue_ ? std::move(queue_) : plan_.device_->make_queue(false));
    }

    device_memory upload(std::vector<std::byte> const& bytes, char const* purpose,
                         memory_kind kind = memory_kind::plain) {
        device_memory memory = plan_.allocate(bytes.size(), purpose, kind);
        if (memory) {
            own_queue().copy(memory.get(), at_address(bytes.data()), bytes.size());
            own_queue().finish();
        }
        return memory;
    }

  private:
    executable const& plan_;
    std::unique_ptr<queue> queue_;
};

executable::executable(problem const& p, std::shared_ptr<device> dev, plan_options options,
                       scratch_use scratch, shared_blueprint const& given)
    : problem_(p), device_(std::move(dev)), checks_(p), runs_in_place_(may_run_in_place(p)),
      lends_scratch_(!options.external_workspace && scratch == scratch_use::per_queue),
      replays_calls_(is_bound_by_the_host(p) && may_replay_calls()) {
    held_->overrides = loaded_overrides(p, *device_, options);
    if (options.cache == nullptr && !given) {
        options.cache = &shared_;
    }
    if (!held_->overrides.serve_every_call()) {
        plan_and_load(options, given);
    }
    if (launches_) {
        stopwatch const timing(options.profile, &plan_profile::tables_s);
        if (!options.external_workspace && !lends_scratch_) {
            held_->shared_scratch = allocate(workspace_bytes_, "scratch");
        }
        load_tables(options);
    }
    for (problem const& each : placements_of(p)) {
        recorded_calls_[each.placement == placement::in_place ? 1 : 0] =
            call_counter_from_environment(each);
    }
}

executable::~executable() {
    std::vector<shared_event> uses;
    for (std::shared_ptr<work_area> const& area : held_->areas.all()) {
        if (area->last_use) {
            uses.push_back(area->last_use);
        }
    }
    device_->release_after(uses, held_);
}

void executable::plan_and_load(plan_options const& options, shared_blueprint const& given) {
    device_properties const& real = device_->properties();
    machine& on = planned_for_ = require_fit(problem_, real, options);
    for (int tries_left = given ? 0 : 4; !problem_.is_empty(); --tries_left) {
        try {
            return given ? load_kernels(list_launches(given), options)
                         : load_planned({problem_, class_of(problem_, on), on, real.device_id,
                                         options.tuning},
                                        options);
        } catch (kernel_too_large const& limit) {
            if (tries_left == 0) {
                throw;
            }
            on.max_work_group_size = std::min(on.max_work_group_size, limit.most_threads);
            on.local_memory_size -= std::min(on.local_memory_size, limit.reserved_local_bytes);
        }
    }
}

void executable::load_planned(blueprint_source const& source, plan_options const& options) {
    std::future<void> compiler;
    // Other caches than the default one hold kernels without a list, and a tuned plan has none.
    auto const before_planning = [&] {
        if (options.cache == &shared_ && !source.is_tuned() && !compiler.valid() &&
            jit_policy_from_environment() == jit_policy::allow &&
            disk_caches_from_environment().empty()) {
            compiler = device_->start_compiler(source.key());
        }
    };
    auto const obtain = [&](bool may_be_stored) {
        stopwatch const timing(options.profile, &plan_profile::planning_s);
        return obtain_launches(source, options.cache, may_be_stored, std::cref(before_planning));
    };
    try {
        load_kernels(obtain(true), options);
    } catch (code_is_needed const&) {
        load_kernels(obtain(false), options);
    }
}

void executable::load_kernels(shared_launch_list launches, plan_options const& options) {
    launches_ = std::move(launches);
    require_fit(problem_, *launches_, device_->properties(), options);
    held_->kernels.clear();
    for (kernel_handle& handle :
         obtain_kernels(recipes_for(*launches_, problem_, *device_), *device_, options)) {
        held_->kernels.push_back({std::move(handle), {}});
    }
    workspace_bytes_ = launches_->scratch_bytes(problem_.batch_count());
    for (auto const& w : launches_->walks) {
        for (auto const& p : w.phases) {
            for (listed_kernel const& k : p.kernels) {
                u64 const count = k.grid.counters(launches_->k_chunk(w, problem_.batch_count()));
                counter_bytes_ = std::max(counter_bytes_, count * sizeof(std::uint32_t));
            }
        }
    }
}

void executable::load_tables(plan_options const& options) {
    uploader up(*this);
    equip(*held_->areas.all().emplace_back(std::make_shared<work_area>()), lends_scratch_, up);
    for (listed_kernel const* const k : launches_->kernels()) {
        held_->kernels[k->index].tables =
            reuse(options.cache, key_on(*device_, k->tables_name), [&] {
                return up.upload(compute_tables(k->tables, launches_->fp), "tables",
                                 memory_kind::tables);
            });
        table_bytes_ += k->tables.size() * complex_bytes(launches_->fp);
    }
    table_bytes_ += launches_->chirps.size() * complex_bytes(launches_->fp);
    // They are as large as the data, so no cache keeps them.
    held_->chirps = up.upload(compute_tables(launches_->chirps, launches_->fp), "tables");
    for (listed_kernel const& k : launches_->setup) {
        start_one(k, {}, {}, {}, [&](std::string const& /*name*/, launch const& work) {
            up.own_queue().start(work);
        });
        up.own_queue().finish();
    }
}

void executable::equip(work_area& area, bool needs_scratch, uploader& up) const {
    if (needs_scratch && !area.scratch) {
        area.scratch = allocate(workspace_bytes_, "scratch");
    }
    if (!area.counters) {
        area.counters = up.upload(std::vector<std::byte>(counter_bytes_), "counters");
    }
}

device_memory executable::allocate(std::size_t bytes, char const* purpose, memory_kind kind) const {
    device_memory memory = bytes == 0 ? device_memory() : device_->allocate(bytes, kind);
    if (bytes > 0 && !memory) {
        throw bad_configuration(concat(descriptor_of(problem_), ": the device has no ", bytes,
                                       " bytes of free memory for ", purpose));
    }
    return memory;
}

std::string executable::describe() const {
    if (held_->overrides.serve_every_call()) {
        return held_->overrides.describe();
    }
    schedule planned;
    if (launches_ && launches_->origin) {
        planned = launches_->origin->schedule;
    } else if (launches_) { // Only an untuned plan is stored.
        planned = make_schedule(
            problem_, default_target(problem_, class_of(problem_, planned_for_), planned_for_));
    }
    return held_->overrides.describe() + fftrig::describe(planned, problem_.batch_count());
}

u64 executable::shared_bytes() const {
    constexpr u64 usual_code_bytes = 65536; // Drivers do not say what a module takes.
    return table_bytes_ + (held_->shared_scratch ? workspace_bytes_ : 0) +
           std::max<u64>(held_->kernels.size(), 1) * usual_code_bytes;
}

void executable::check_workspace(device_pointer workspace) const {
    checks_.check_workspace(workspace, workspace_bytes_, *device_);
}

void executable::execute(queue& q, call const& given, launch_starter const& start) const {
    if (!launches_ && !held_->overrides.serve_every_call()) {
        return;
    }
    call c = given;
    bool const in_place = checks_.check(c, workspace_bytes_, *device_);
    if (in_place ? !runs_in_place_ : problem_.placement == placement::in_place) {
        throw bad_configuration(concat(descriptor_of(problem_),
                                       ": the plan's placement or strides do not allow it to run ",
                                       in_place ? "in place" : "out of place"));
    }
    c.scale *= problem_.factor;
    if (!is_finite_in(problem_.compute, c.scale)) {
        throw std::invalid_argument("the scale must be finite in the transform's precision");
    }
    c.workspace = c.workspace.value != nullptr ? c.workspace : held_->shared_scratch.get();
    if (workspace_bytes_ > 0 && c.workspace.value == nullptr && !lends_scratch_) {
        throw std::logic_error(concat(descriptor_of(problem_), ": the plan needs ",
                                      workspace_bytes_,
                                      " bytes of workspace; pass it to execute or set_workspace"));
    }

    route const way{start, replays_calls_ && !start ? q.recording_id() : std::nullopt};
    if (workspace_bytes_ + counter_bytes_ > 0 || held_->chirps ||
        (!way.recording_id && q.must_track_tables())) {
        start_in_work_area(q, c, in_place, way);
    } else {
        enqueue(q, c, in_place, {}, way);
    }
    if (std::atomic<std::uint64_t>* const calls = recorded_calls_[in_place ? 1 : 0]) {
        ++*calls;
    }
}

void executable::start_in_work_area(queue& q, call c, bool in_place, route const& way) const {
    bool const borrows_scratch = workspace_bytes_ > 0 && c.workspace.value == nullptr;
    auto const [area, lock] = held_->areas.lend(q.identify());
    uploader up(*this);
    equip(*area, borrows_scratch, up);
    c.workspace = borrows_scratch ? area->scratch.get() : c.workspace;
    if (workspace_bytes_ + counter_bytes_ > 0) {
        q.follow(area->last_use.get());
    }
    used_memory const used{shared_from_this(), shared_bytes(),
                           counter_bytes_ + (area->scratch ? workspace_bytes_ : 0)};
    try {
        enqueue(q, c, in_place, area->counters.get(), way);
    } catch (...) {
        q.track(area->last_use, used); // Some launches may have begun.
        throw;
    }
    q.track(area->last_use, used);
}

void executable::enqueue(queue& q, call const& c, bool in_place, device_pointer counters,
                         route const& way) const {
    auto const launches = [&](launch_starter const& each) {
        start_all(c, in_place, counters, each);
    };
    if (way.start) {
        launches(way.start);
    } else if (!way.recording_id ||
               !held_->repeats.replay(q, *way.recording_id, c, counters, std::ref(launches))) {
        launches([&](std::string const& /*name*/, launch const& work) { q.start(work); });
    }
}

void executable::start_all(call const& c, bool in_place, device_pointer counters,
                           launch_starter const& start) const {
    if (held_->overrides.run(c, in_place, start)) {
        return;
    }
    u64 const batch_count = problem_.batch_count();
    for (auto const& w : launches_->walks) {
        bool const is_skipped =
            w.serves == (in_place ? placement::out_of_place : placement::in_place);
        u64 const k_chunk = launches_->k_chunk(w, batch_count);
        for (u64 k = 0; k < batch_count && !is_skipped; k += k_chunk) {
            for (auto const& p : w.phases) {
                for (u64 m = p.m_begin; m < p.m_end; m += p.m_chunk) {
                    chunk const part{m, k, std::min(k_chunk, batch_count - k),
                                     w.scratch_per_k * k_chunk};
                    for (listed_kernel const& each : p.kernels) {
                        start_one(each, c, counters, part, start);
                    }
                }
            }
        }
    }
}

void executable::start_one(listed_kernel const& k, call const& c, device_pointer counters,
                           chunk const& part, launch_starter const& start) const {
    loaded_kernel const& loaded = held_->kernels[k.index];
    device_pointer const chirps = held_->chirps.get();
    std::array const pointers = {&c.in,   &c.out,    &c.workspace,    &c.workspace,
                                 &chirps, &c.filter, &c.in_imaginary, &c.out_imaginary};
    auto const pointer = [&](argument_rule const& v) -> device_pointer const& {
        return *pointers[static_cast<std::size_t>(v.at.where)];
    };
    auto const offset = [&](argument_rule const& v) {
        u64 const bytes = v.element_bytes == 0 ? 0 : pointer(v).offset;
        return v.at.offset + part.m * v.at.m_stride + part.k * v.at.k_stride +
               (v.at.where == buffer::parked ? part.parked_offset : 0) +
               (bytes == 0 ? 0 : bytes / v.element_bytes);
    };
    auto const single_scale = static_cast<float>(c.scale);
    // A small transform takes less time than its launch, so that allocates nothing.
    std::array<std::byte, 1024> room;
    std::pmr::monotonic_buffer_resource on_stack(room.data(), room.size());
    std::pmr::vector<u64> numbers(k.arguments.size(), &on_stack);
    std::pmr::vector<launch_argument> arguments(k.arguments.size(), &on_stack);
    for (std::size_t i = 0; i < k.arguments.size(); ++i) {
        using needs = ir::parameter::kind;
        argument_rule const& rule = k.arguments[i];
        auto const address = [&](device_pointer const& p) {
            arguments[i].emplace<device_pointer>(p);
        };
        auto const bytes = [&](auto const& value) {
            arguments[i].emplace<scalar_bytes>(as_scalar(value));
        };
        switch (rule.what) {
        case needs::data:
            address(pointer(rule));
            break;
        case needs::counters:
            address(counters);
            break;
        case needs::tables:
            address(loaded.tables.get());
            break;
        case needs::chirps:
            address(chirps);
            break;
        case needs::user:
            address(c.user);
            break;
        case needs::offset:
            bytes(numbers[i] = offset(rule));
            break;
        case needs::data_shift:
            bytes(pointer(rule).offset);
            break;
        case needs::user_shift:
            bytes(c.user.offset);
            break;
        case needs::batch_count:
            bytes(part.count);
            break;
        case needs::scale:
            problem_.compute == precision::f32 ? bytes(single_scale) : bytes(c.scale);
        }
    }
    start(k.name, {loaded.handle.get(),
                   {k.grid.groups(part.count), 1, 1},
                   {k.threads, 1, 1},
                   k.local_bytes,
                   arguments,
                   true});
}

} // namespace fftrig
