#include "tune/schedule_launcher.hpp"

#include "runtime/executable.hpp"
#include "runtime/modules.hpp"
#include "tune/session.hpp"

namespace fftrig::tune {

namespace {

class modules_of_session final : public jit_cache {
  public:
    explicit modules_of_session(session const& built) : built_(built) {}

    [[nodiscard]] shared_module get(jit_cache_key const& key) const override {
        return built_.module_of(key.kernel_name);
    }
    void store(jit_cache_key const& /*key*/, shared_module /*mod*/) override {}

  private:
    session const& built_;
};

device_pointer as_pointer(argument const& a) {
    return device_pointer{a.user_memory, a.is_buffer_object}.moved(
        static_cast<std::int64_t>(a.offset));
}

call call_on(transform_data const& data) {
    return {.in = as_pointer(data.input),
            .out = as_pointer(data.output),
            .filter = as_pointer(data.filter),
            .in_imaginary = as_pointer(data.input_imaginary),
            .out_imaginary = as_pointer(data.output_imaginary)};
}

} // namespace

candidate schedule_candidate(problem const& p, shared_blueprint const& planned,
                             transform_data const& data, engine const& on) {
    candidate made;
    for (fftrig::kernel const* const k : planned->schedule.kernels()) {
        module_recipe const recipe = recipe_for(*k, *planned, p, *on.device);
        if (std::ranges::count(made.kernels, recipe.name, &kernel::name) == 0) {
            made.kernels.push_back({recipe.name, recipe.write_source()});
        }
    }
    made.launch = [p, planned, &on, buffers = call_on(data),
                   plan = std::shared_ptr<executable>()](compute_interface& queues) mutable {
        auto& running = dynamic_cast<session&>(queues);
        if (!plan) {
            modules_of_session built(running);
            plan = std::make_shared<executable>(p, on.device, plan_options{&built},
                                                scratch_use::shared, planned);
        }
        plan->execute(*on.queues.front(), buffers,
                      [&](std::string const& name, launch const& work) {
                          if (running.is_profiling()) {
                              running.profile(name, work);
                          } else {
                              on.queues.front()->start(work);
                          }
                      });
    };
    return made;
}

} // namespace fftrig::tune
