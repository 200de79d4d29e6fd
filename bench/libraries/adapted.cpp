#include "bench/libraries/adapted.hpp"

#include "bench/libraries/adapter_problem.hpp"
#include "runtime/cores.hpp"

#include <fftrig/bad_configuration.hpp>

#include <chrono>
#include <new>

namespace fftrig::bench {
namespace {

/// A plan of an adapter, on the device's buffers or on the given ones.
class adapted_plan final : public contender {
  public:
    adapted_plan(fftrig_adapter const& adapter, problem const& p, void* host_input = nullptr,
                 void* host_output = nullptr, void* host_filter = nullptr)
        : adapter_(adapter), kept_(p), problem_(p.transform) {
        problem_.require_features(adapter);
        bool const is_on_host = host_input != nullptr;
        problem_.input = is_on_host ? host_input : p.input.native();
        problem_.output = is_on_host ? host_output : p.output.native();
        problem_.input_bytes = p.input.bytes;
        problem_.output_bytes = p.output.bytes;
        problem_.filter = is_on_host ? host_filter : p.filter.native();
        problem_.filter_bytes = p.filter.bytes;
        if (!is_on_host) {
            problem_.context = p.device.context().value;
            problem_.device = p.device.id().value;
            problem_.queue = p.device.queue().value;
        }
        problem_.threads = static_cast<int>(usable_cores());
        problem_.store_to = p.store_to.empty() ? nullptr : kept_.store_to.c_str();
        problem_.load_from = p.load_from.empty() ? nullptr : kept_.load_from.c_str();
        check(adapter.plan(&adapter, &problem_, &plan_, message_.data()));
    }
    adapted_plan(adapted_plan const&) = delete;
    adapted_plan& operator=(adapted_plan const&) = delete;
    ~adapted_plan() override {
        if (adapter_.destroy != nullptr) {
            adapter_.destroy(plan_);
        }
    }

    void execute() override { check(adapter_.execute(plan_, message_.data())); }

    void deliver() override {
        if (adapter_.deliver != nullptr) {
            check(adapter_.deliver(plan_, message_.data()));
        }
    }

  private:
    void check(fftrig_adapter_status status) const {
        if (status == FFTRIG_ADAPTER_UNSUPPORTED) {
            throw bad_configuration(message_.text());
        }
        if (status != FFTRIG_ADAPTER_OK) {
            throw std::runtime_error(message_.text());
        }
    }

    fftrig_adapter const& adapter_;
    problem kept_;
    adapter_problem problem_;
    adapter_message message_;
    void* plan_ = nullptr;
};

std::shared_ptr<void> aligned_memory(std::size_t bytes) {
    static constexpr std::align_val_t cache_line{64};
    return {operator new(bytes, cache_line),
            [](void* memory) { operator delete(memory, cache_line); }};
}

/// Works on host copies of the device's buffers. Transfers are never timed.
class host_contender final : public contender {
  public:
    host_contender(fftrig_adapter const& adapter, problem const& p)
        : problem_(p), input_(aligned_memory(p.input.bytes)),
          output_(in_place() ? input_ : aligned_memory(p.output.bytes)), filter_(fetched_filter()),
          plan_(adapter, p, input_.get(), output_.get(), filter_.get()) {}

    /// Both buffers travel whole and both ways, so that the verifier sees all that the library did.
    void execute() override {
        fetch(input_, problem_.input);
        if (!in_place()) {
            fetch(output_, problem_.output);
        }
        plan_.execute();
        plan_.deliver();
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
            plan_.execute();
            if (i > 0) { // The first is the warm-up.
                total += std::chrono::steady_clock::now() - start;
            }
        }
        return total.count();
    }

  private:
    [[nodiscard]] bool in_place() const {
        return problem_.transform.get().placement == placement::in_place;
    }

    void fetch(std::shared_ptr<void> const& to, verify::buffer const& from) {
        problem_.device.download(to.get(), from, from.bytes);
    }

    std::shared_ptr<void> fetched_filter() {
        if (problem_.filter.bytes == 0) {
            return nullptr;
        }
        std::shared_ptr<void> copy = aligned_memory(problem_.filter.bytes);
        fetch(copy, problem_.filter);
        return copy;
    }

    problem problem_;
    std::shared_ptr<void> input_;
    std::shared_ptr<void> output_;
    std::shared_ptr<void> filter_;
    adapted_plan plan_;
};

} // namespace

std::unique_ptr<contender> plan_through(fftrig_adapter const& adapter, problem const& p) {
    if (adapter.back_end == host_back_end) {
        return std::make_unique<host_contender>(adapter, p);
    }
    return std::make_unique<adapted_plan>(adapter, p);
}

} // namespace fftrig::bench
