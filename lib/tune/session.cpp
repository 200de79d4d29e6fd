#include "tune/session.hpp"

#include "core/text.hpp"

#include <chrono>

namespace fftrig::tune {

namespace {

using kind = argument::kind;

template <typename... Parts>
void require(bool fine, Parts const&... fault) {
    if (!fine) {
        throw std::invalid_argument(concat(fault...));
    }
}

template <typename Map>
auto& named(Map& all, std::string const& name, char const* what) {
    auto const found = all.find(name);
    require(found != all.end(), "there is no ", what, " '", name, '\'');
    return found->second;
}

bool is_own_buffer(argument const& a) {
    return a.what == kind::buffer || a.what == kind::unified_buffer;
}

action all_so_far(queue& q) {
    shared_event const done = q.mark(false);
    return {{done->native(), [done](void*) {}}};
}

} // namespace

void session::prepare(built_candidate const& built, argument_map arguments, run_mode mode,
                      profiler* profiling) {
    built_ = &built;
    arguments_ = std::move(arguments);
    mode_ = mode;
    profiler_ = profiling;
    argument_lists_.clear();
    for (auto const& [name, k] : built.kernels) {
        argument_lists_[name] = k.description.arguments;
    }
    for (auto const& [name, a] : arguments_) {
        if (is_own_buffer(a)) {
            upload_buffer(name);
        }
    }
}

double session::run() {
    auto const start = std::chrono::steady_clock::now();
    try {
        built_->launch(*this);
    } catch (...) {
        synchronize_queues(); // What it had queued must not run into the next candidate.
        throw;
    }
    synchronize_queues();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

launch_size session::default_size(std::string const& kernel) const {
    return named(built_->kernels, kernel, "kernel").description.size;
}

shared_module session::module_of(std::string const& kernel) const {
    return named(built_->kernels, kernel, "kernel").mod;
}

launch session::resolve(std::string const& kernel, std::optional<launch_size> const& size,
                        std::vector<launch_argument>& arguments) const {
    built_kernel const& k = named(built_->kernels, kernel, "kernel");
    launch_size const chosen = size.value_or(k.description.size);
    launch work{k.handle.get(), {}, {}, k.description.dynamic_shared_bytes, {}};
    for (std::size_t i = 0; auto const axis : {&extent::x, &extent::y, &extent::z}) {
        std::size_t const global = chosen.global.*axis;
        std::size_t const local = chosen.local.*axis;
        require(global > 0 && local > 0 && global % local == 0, kernel, ": the global size ",
                global, " is not a positive multiple of the local size ", local);
        work.grid[i] = global / local;
        work.block[i++] = local;
    }
    for (std::string const& name : argument_lists_.at(kernel)) {
        argument const& a = named(arguments_, name, "argument");
        if (a.what == kind::scalar) {
            arguments.emplace_back(
                std::span(static_cast<std::byte const*>(a.contents.get()), a.bytes));
        } else if (a.what == kind::local_memory) {
            arguments.emplace_back(local_array{a.bytes});
        } else {
            arguments.emplace_back(locate(name, 0));
        }
    }
    work.arguments = arguments;
    return work;
}

action session::run_kernel_async(std::string const& kernel, queue_id queue,
                                 std::optional<launch_size> const& size) {
    std::vector<launch_argument> arguments;
    queue_at(queue).start(resolve(kernel, size, arguments));
    return all_so_far(queue_at(queue));
}

void session::wait(action const& pending) {
    if (pending.event) {
        engine_.device->wait_for(pending.event.get());
    }
}

kernel_profile session::profile_kernel(std::string const& kernel,
                                       std::optional<launch_size> const& size) {
    std::vector<launch_argument> arguments;
    return profile(kernel, resolve(kernel, size, arguments));
}

kernel_profile session::profile(std::string const& kernel, launch const& work) {
    synchronize_queues();
    auto const measure = [&] {
        double const seconds = queue_at(default_queue()).time(work);
        kernel_resources const used = engine_.device->resources_of(work);
        return kernel_profile{kernel,
                              seconds,
                              used.registers,
                              used.local_bytes,
                              used.private_bytes,
                              used.most_threads,
                              used.resident_groups};
    };
    if (profiler_ != nullptr) {
        return profiler_->profile(kernel, measure);
    }
    kernel_profile found = measure();
    found.why_no_counters = "this is not a profiling run";
    return found;
}

unsigned session::remaining_profiling_runs() const {
    return profiler_ != nullptr ? profiler_->remaining_runs() : 0;
}

fftrig::queue& session::queue_at(queue_id queue) const {
    auto const index = static_cast<std::size_t>(queue);
    require(index < engine_.queues.size(), "there is no queue ", index);
    return *engine_.queues[index];
}

std::vector<queue_id> session::all_queues() const {
    std::vector<queue_id> queues;
    while (queues.size() < engine_.queues.size()) {
        queues.push_back(queue_id{queues.size()});
    }
    return queues;
}

void session::synchronize_queue(queue_id queue) {
    queue_at(queue).finish();
}

void session::synchronize_queues() {
    std::ranges::for_each(engine_.queues, &fftrig::queue::finish);
}

void session::synchronize_device() {
    synchronize_queues();
    engine_.device->finish_all();
}

void session::change_arguments(std::string const& kernel, std::vector<std::string> names) {
    named(argument_lists_, kernel, "kernel") = std::move(names);
}

void session::swap_arguments(std::string const& kernel, std::string const& a,
                             std::string const& b) {
    std::vector<std::string>& names = named(argument_lists_, kernel, "kernel");
    auto const first = std::find(names.begin(), names.end(), a);
    auto const second = std::find(names.begin(), names.end(), b);
    require(first != names.end() && second != names.end(), kernel, " does not take both '", a,
            "' and '", b, '\'');
    std::iter_swap(first, second);
}

void session::update_argument(std::string const& name, argument value) {
    argument& old = named(arguments_, name, "argument");
    require(!is_own_buffer(old), '\'', name, "' is a buffer; use update_buffer");
    require(value.what == old.what && (old.what != kind::scalar || value.bytes == old.bytes),
            "the new value of '", name, "' is of another type");
    old = std::move(value);
}

argument const& session::own_buffer(std::string const& name) const {
    argument const& a = named(arguments_, name, "argument");
    require(is_own_buffer(a), '\'', name, "' is not a buffer that the tuner owns");
    return a;
}

bool session::has_buffer(std::string const& name) const {
    auto const found = arguments_.find(name);
    return found != arguments_.end() &&
           (found->second.what == kind::user_buffer ||
            (is_own_buffer(found->second) && allocations_.contains(name)));
}

std::size_t session::buffer_size(std::string const& name) const {
    require(has_buffer(name), "there is no buffer '", name, "', or it was released");
    argument const& a = arguments_.at(name);
    return is_own_buffer(a) ? allocations_.at(name).bytes : a.bytes;
}

device_pointer session::locate(std::string const& name, std::size_t bytes) const {
    std::size_t const size = buffer_size(name);
    require(bytes <= size, "the buffer '", name, "' has ", size, " bytes, not ", bytes);
    argument const& a = arguments_.at(name);
    return is_own_buffer(a) ? allocations_.at(name).memory.get()
                            : device_pointer{a.user_memory, a.is_buffer_object};
}

session::allocation session::allocate(std::string const& name, std::size_t bytes) {
    allocation made{{}, bytes, own_buffer(name).what};
    if (bytes > 0) {
        made.memory = engine_.device->allocate(
            bytes, made.what == kind::unified_buffer ? memory_kind::unified : memory_kind::plain);
        if (!made.memory) {
            throw std::runtime_error(
                concat("the device has no ", bytes, " bytes of free memory for '", name, '\''));
        }
    }
    return made;
}

action session::transfer(queue_id queue, device_pointer to, device_pointer from,
                         std::size_t bytes) {
    if (bytes == 0 || to == from) {
        return {};
    }
    queue_at(queue).copy(to, from, bytes);
    return all_so_far(queue_at(queue));
}

action session::upload_buffer_async(std::string const& name, queue_id queue) {
    argument const& a = own_buffer(name);
    auto const kept = allocations_.find(name);
    if (kept == allocations_.end() || kept->second.bytes != a.bytes ||
        kept->second.what != a.what) {
        resize_buffer(name, a.bytes, contents::discard);
    }
    return update_buffer_async(name, a.contents.get(), a.contents ? a.bytes : 0, queue);
}

action session::download_buffer_async(std::string const& name, void* to, std::size_t bytes,
                                      queue_id queue) {
    return transfer(queue, at_address(to), locate(name, bytes), bytes);
}

action session::update_buffer_async(std::string const& name, void const* from, std::size_t bytes,
                                    queue_id queue) {
    return transfer(queue, locate(name, bytes), at_address(from), bytes);
}

action session::copy_buffer_async(std::string const& to, std::string const& from, std::size_t bytes,
                                  queue_id queue) {
    return transfer(queue, locate(to, bytes), locate(from, bytes), bytes);
}

void session::resize_buffer(std::string const& name, std::size_t bytes, contents old) {
    if (old == contents::discard) {
        release_buffer(name);
    }
    allocation resized = allocate(name, bytes);
    if (old == contents::keep) {
        synchronize_queues();
        wait(transfer(default_queue(), resized.memory.get(), locate(name, 0),
                      std::min(bytes, buffer_size(name))));
    }
    allocations_[name] = std::move(resized);
}

void session::release_buffer(std::string const& name) {
    static_cast<void>(own_buffer(name));
    synchronize_queues();
    allocations_.erase(name);
}

void* session::unified_memory(std::string const& name) {
    require(own_buffer(name).what == kind::unified_buffer, '\'', name, "' is not a unified_buffer");
    return locate(name, 0).value;
}

} // namespace fftrig::tune
