#include "tune/schedule_launcher.hpp"

#include "core/text.hpp"
#include "runtime/executable.hpp"
#include "runtime/modules.hpp"
#include "tune/schedule_space.hpp"

#include <set>

namespace fftrig::tune {

namespace {

argument as_argument(device_pointer p) {
    return {argument::kind::user_buffer, 0, {}, p.value, p.is_buffer_object};
}

template <typename Number>
argument as_argument(Number value) {
    return scalar(value);
}

device_pointer as_pointer(argument const& a) {
    return {a.user_memory, a.is_buffer_object};
}

/// Visits the name and the value of each of a launch's arguments.
template <typename Visitor>
void for_each_named(launch const& work, Visitor visit) {
    int position = 0;
    work.for_each_argument(
        [&](auto const& value) { visit(concat('#', position++), as_argument(value)); });
}

/// The launch's kernel is a name from `borrowed_kernels`.
void start(compute_interface& queues, launch const& work) {
    std::string const& name = *static_cast<std::string const*>(work.kernel);
    for_each_named(work, [&](std::string const& place, argument value) {
        queues.update_argument(place, std::move(value));
    });
    auto const grid = work.grid();
    auto const block = work.block();
    launch_size const size{{grid[0] * block[0], grid[1] * block[1], grid[2] * block[2]},
                           {block[0], block[1], block[2]}};
    if (queues.is_profiling()) {
        queues.profile_kernel(name, size);
    } else {
        queues.run_kernel_async(name, queues.default_queue(), size);
    }
}

/// The real device, except that the tuner has the kernels. So the code that runs a plan runs a
/// candidate too: as a cache this has every module, and each kernel that it finds is just a name.
class borrowed_kernels final : public device, public jit_cache {
  public:
    borrowed_kernels(device& real, compute_interface& queues) : real_(real), queues_(queues) {}

    [[nodiscard]] shared_handle<module_handle_t> get(jit_cache_key const&) const override {
        return {0, [](module_handle_t) {}};
    }
    void store(jit_cache_key const&, shared_handle<module_handle_t>) override {}

    kernel_handle find_kernel(shared_handle<module_handle_t> const&, std::string const& name,
                              std::uint64_t) override {
        auto const kept = std::make_shared<std::string>(name);
        return {kept.get(), [kept](void*) {}};
    }
    void run_now(launch const& work) override {
        start(queues_, work);
        queues_.synchronize_queues();
    }

    [[nodiscard]] device_properties const& properties() const override {
        return real_.properties();
    }
    [[nodiscard]] dialect const& language() const override { return real_.language(); }
    [[nodiscard]] std::string architecture() const override { return real_.architecture(); }
    [[nodiscard]] std::string toolchain() const override { return real_.toolchain(); }
    shared_handle<module_handle_t> build(std::string const& source) override {
        return real_.build(source);
    }
    std::vector<std::uint8_t> build_binary(std::string const& source,
                                           std::span<generated_kernel const> kernels) override {
        return real_.build_binary(source, kernels);
    }
    shared_handle<module_handle_t> load(std::span<std::uint8_t const> binary,
                                        module_format format) override {
        return real_.load(binary, format);
    }
    device_memory allocate(std::size_t bytes) override { return real_.allocate(bytes); }
    void upload(device_pointer to, std::span<std::byte const> bytes) override {
        real_.upload(to, bytes);
    }

  private:
    device& real_;
    compute_interface& queues_;
};

} // namespace

argument_map schedule_arguments(argument const& input, argument const& output) {
    argument_map all{{"input", input}, {"output", output}};
    for_each_named(
        {}, [&](std::string const& place, argument value) { all[place] = std::move(value); });
    return all;
}

candidate schedule_candidate(configuration const& cfg, schedule const& planned,
                             argument const& input, argument const& output, device& dev) {
    std::vector<std::string> places;
    for_each_named({}, [&](std::string const& place, argument const&) { places.push_back(place); });

    candidate made;
    std::set<std::string> names;
    for (step const& s : steps_of(planned)) {
        module_recipe const recipe = recipe_for(s.kernel, cfg.to_string(), dev);
        if (names.insert(recipe.entry_point).second) {
            made.kernels.push_back(
                {recipe.entry_point, recipe.write_source(), {}, places, recipe.local_bytes});
        }
    }
    made.launch = [cfg, planned, &dev, in = as_pointer(input), out = as_pointer(output),
                   program = std::shared_ptr<executable>()](compute_interface& queues) mutable {
        if (!program) {
            borrowed_kernels lender(dev, queues);
            program = std::make_shared<executable>(cfg, planned, lender, plan_options{&lender});
        }
        program->for_each_launch(in, out, [&](launch const& work) { start(queues, work); });
    };
    return made;
}

} // namespace fftrig::tune
