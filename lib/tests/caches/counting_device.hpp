#pragma once

#include "fftrig/parser.hpp"
#include "runtime/executable.hpp"
#include "tests/host_device.hpp"

#include <atomic>
#include <functional>
#include <stdexcept>

namespace fftrig::tests {

/// A device whose binaries are their source. It counts what it is asked for, and refuses a kernel
/// that its module does not hold. Threads may share it.
class counting_device final : public testing::host_device {
  public:
    explicit counting_device(std::uint64_t context_id = 1, std::size_t handover = 0)
        : host_device({{{256, {32}, 32768, device_type::gpu, handover}},
                       7,
                       context_id,
                       1U << 30,
                       1U << 30,
                       true}) {}

    std::string model = "model 1";
    std::string driver = "driver 1";
    std::function<void()> while_compiling = [] {};
    /// What a built kernel may have.
    u64 most_threads = 256;
    u64 reserved_local_bytes = 0;
    bool refuses_next_binary = false;
    std::atomic<int> compilations = 0;
    std::atomic<int> early_starts = 0;
    std::atomic<int> uploads = 0;
    std::atomic<std::uintptr_t> allocations = 0;

    std::shared_ptr<executable> plan(configuration const& cfg, jit_cache* cache) {
        return std::make_shared<executable>(checked_problem(cfg), share(), plan_options{cache});
    }
    std::shared_ptr<executable> plan(std::string const& descriptor, jit_cache* cache) {
        return plan(parse_fft_descriptor(descriptor), cache);
    }
    /// How many compilations a plan took.
    int cost_of(std::string const& descriptor, jit_cache* cache) {
        int const before = compilations;
        plan(descriptor, cache);
        return compilations - before;
    }

    [[nodiscard]] std::string architecture() const override { return model; }
    [[nodiscard]] std::string toolchain() const override { return driver; }

    std::future<void> start_compiler(std::string const& /*key*/) override {
        ++early_starts;
        return {};
    }
    std::vector<std::uint8_t> build_binary(std::string const& source,
                                           std::span<generated_kernel const> /*kernels*/) override {
        ++compilations;
        while_compiling();
        return {source.begin(), source.end()};
    }
    shared_module load(std::span<std::uint8_t const> binary, module_format /*format*/) override {
        if (refuses_next_binary) {
            refuses_next_binary = false;
            throw std::runtime_error("invalid binary");
        }
        auto const source = std::make_shared<std::string>(binary.begin(), binary.end());
        return {reinterpret_cast<module_handle_t>(source.get()), [source](module_handle_t) {}};
    }
    kernel_handle find_kernel(shared_module const& mod, std::string const& name,
                              kernel_needs needs) override {
        require_fit(needs, most_threads, needs.local_bytes + reserved_local_bytes,
                    properties().info);
        auto* const source = reinterpret_cast<std::string*>(mod.get());
        if (source->find(name) == std::string::npos || !source->ends_with("}\n")) {
            throw std::logic_error("the module is not a whole one with " + name);
        }
        return {source, [mod](void*) {}};
    }

    /// Each allocation's address is its number.
    device_memory allocate(std::size_t /*bytes*/, memory_kind /*kind*/) override {
        return {{reinterpret_cast<void*>(++allocations), true}, [](device_pointer) {}};
    }
    void upload(device_pointer /*to*/, std::span<std::byte const> /*bytes*/) override { ++uploads; }
    void run(launch const& /*work*/) override {}
};

inline void for_each_launch(executable const& plan, queue& q, bool in_place,
                            std::function<void(launch const&)> const& visit) {
    std::array<char, 2> buffers{};
    plan.execute(q, {{&buffers[0], true}, {&buffers[in_place ? 0 : 1], true}},
                 [&](std::string const&, launch const& work) { visit(work); });
}

/// The source of the modules that an execution launches.
inline std::string launched_by(std::shared_ptr<executable> const& plan, bool in_place = false) {
    std::string sources;
    auto const q = plan->dev().make_queue(false);
    for_each_launch(*plan, *q, in_place, [&](launch const& work) {
        sources += *static_cast<std::string*>(work.kernel);
    });
    q->finish();
    return sources;
}

} // namespace fftrig::tests
