#include "bench/adapters/axes.hpp"
#include "bench/adapters/library.hpp"
#include "harness/process/cores.hpp"
#include "verify/check/fftw_api.hpp"

#include <fftrig/bad_configuration.hpp>

#include <chrono>

namespace fftrig::bench {
namespace {

// FFTW then keeps the best plan that it has measured. Only very long transforms reach it.
constexpr double most_planning_seconds = 60;

/// Slowest first: FFTW halves the last.
std::vector<fftw_iodim64> to_dims(std::vector<axis> const& list) {
    std::vector<fftw_iodim64> dims;
    for (axis const& a : list) {
        dims.insert(dims.begin(), {static_cast<std::ptrdiff_t>(a.length),
                                   static_cast<std::ptrdiff_t>(a.in_stride),
                                   static_cast<std::ptrdiff_t>(a.out_stride)});
    }
    return dims;
}

shared_handle<void*> aligned_memory(std::size_t bytes) {
    void* const memory = fftw_malloc(bytes);
    if (memory == nullptr) {
        throw std::bad_alloc();
    }
    return {memory, fftw_free};
}

/// Works on host copies of the device's buffers. Transfers are never timed.
template <typename Real>
class fftw_contender final : public contender {
    using api = verify::fftw_api<Real>;

  public:
    explicit fftw_contender(problem const& p)
        : problem_(p), input_(aligned_memory(p.input.bytes)),
          output_(in_place() ? input_ : aligned_memory(p.output.bytes)) {
        auto* const plan = make_plan();
        if (plan == nullptr) {
            throw bad_configuration("FFTW has no plan for this layout");
        }
        plan_ = {plan, api::destroy};
    }

    /// Both buffers travel whole and both ways, so that the verifier sees all that FFTW did.
    void execute() override {
        fetch(input_, problem_.input);
        if (!in_place()) {
            fetch(output_, problem_.output);
        }
        api::execute(plan_.get());
        problem_.device.upload(problem_.input, input_.get(), problem_.input.bytes);
        if (!in_place()) {
            problem_.device.upload(problem_.output, output_.get(), problem_.output.bytes);
        }
    }

    /// Its data is on the host already, so it has no transfers to pay for.
    double time(verify::timer& /*clock*/, std::size_t count, routine const& around) override {
        std::chrono::duration<double> total{};
        for (std::size_t i = 0; i <= count; ++i) {
            if (around.restore_input) {
                around.restore_input();
                fetch(input_, problem_.input);
            }
            if (around.empty_caches) {
                around.empty_caches();
                problem_.device.finish();
            }
            auto const start = std::chrono::steady_clock::now();
            api::execute(plan_.get());
            if (i > 0) { // The first is the warm-up.
                total += std::chrono::steady_clock::now() - start;
            }
        }
        return total.count();
    }

  private:
    [[nodiscard]] bool in_place() const { return problem_.cfg.placement == placement::in_place; }

    void fetch(shared_handle<void*> const& to, verify::buffer const& from) {
        problem_.device.download(to.get(), from, from.bytes);
    }

    typename api::plan make_plan() {
        using complex = typename api::complex;
        api::init_threads();
        api::use_threads(static_cast<int>(verify::usable_cores()));
        api::limit_time(most_planning_seconds);

        axes const a = simplest_axes(problem_.cfg);
        auto const dims = to_dims(a.transform);
        auto const batch = to_dims(a.batch);
        auto const call = [&](auto planner, auto... rest) {
            return planner(static_cast<int>(dims.size()), dims.data(),
                           static_cast<int>(batch.size()), batch.data(), rest..., FFTW_MEASURE);
        };
        void* const in = input_.get();
        void* const out = output_.get();
        switch (problem_.cfg.type) {
        case transform_type::r2c:
            return call(api::r2c, static_cast<Real*>(in), static_cast<complex*>(out));
        case transform_type::c2r:
            return call(api::c2r, static_cast<complex*>(in), static_cast<Real*>(out));
        default:
            return call(api::c2c, static_cast<complex*>(in), static_cast<complex*>(out),
                        static_cast<int>(problem_.cfg.dir));
        }
    }

    problem problem_;
    shared_handle<void*> input_;
    shared_handle<void*> output_;
    shared_handle<typename api::plan> plan_;
};

} // namespace

library fftw_library() {
    std::string const version = fftw_version; // Such as fftw-3.3.10-sse2-avx.
    return {.name = "fftw",
            .version = version.substr(version.find('-') + 1),
            .back_end = "",
            .plan =
                [](problem const& p) {
                    return p.cfg.fp == precision::f32 ? plan_with<fftw_contender<float>>(p)
                                                      : plan_with<fftw_contender<double>>(p);
                },
            .runs_on_host = true};
}

} // namespace fftrig::bench
