#pragma once

#include "fftrig/parser.hpp"
#include "runtime/executable.hpp"

#include <atomic>
#include <functional>
#include <stdexcept>

namespace fftrig::tests {

/// A device whose binaries are their source. It counts what it is asked for, and refuses a kernel
/// that its module does not hold. Threads may share it.
class counting_device final : public device {
  public:
    explicit counting_device(std::uint64_t context_id = 1)
        : properties_{
              {256, {32}, 32768, device_type::gpu}, 7, context_id, 1U << 30, 1U << 30, true} {}

    std::string model = "model 1";
    std::string driver = "driver 1";
    std::function<void()> while_compiling = [] {};
    bool refuses_next_binary = false;
    std::atomic<int> compilations = 0;
    std::atomic<int> uploads = 0;

    executable plan(std::string const& descriptor, jit_cache* cache) {
        return {parse_fft_descriptor(descriptor), *this, {cache}};
    }
    /// How many compilations a plan took.
    int cost_of(std::string const& descriptor, jit_cache* cache) {
        int const before = compilations;
        plan(descriptor, cache);
        return compilations - before;
    }

    [[nodiscard]] device_properties const& properties() const override { return properties_; }
    [[nodiscard]] dialect const& language() const override { return opencl_dialect(); }
    [[nodiscard]] std::string architecture() const override { return model; }
    [[nodiscard]] std::string toolchain() const override { return driver; }

    shared_handle<module_handle_t> build(std::string const& source) override {
        return load(build_binary(source, {}), module_format::native);
    }
    std::vector<std::uint8_t> build_binary(std::string const& source,
                                           std::span<generated_kernel const> /*kernels*/) override {
        ++compilations;
        while_compiling();
        return {source.begin(), source.end()};
    }
    shared_handle<module_handle_t> load(std::span<std::uint8_t const> binary,
                                        module_format /*format*/) override {
        if (refuses_next_binary) {
            refuses_next_binary = false;
            throw std::runtime_error("invalid binary");
        }
        auto const source = std::make_shared<std::string>(binary.begin(), binary.end());
        return {reinterpret_cast<module_handle_t>(source.get()), [source](module_handle_t) {}};
    }
    kernel_handle find_kernel(shared_handle<module_handle_t> const& mod, std::string const& name,
                              std::uint64_t /*local_bytes*/) override {
        auto* const source = reinterpret_cast<std::string*>(mod.get());
        if (source->find(name) == std::string::npos || !source->ends_with("}\n")) {
            throw std::logic_error("the module is not a whole one with " + name);
        }
        return {source, [mod](void*) {}};
    }

    device_memory allocate(std::size_t /*bytes*/) override {
        return {{this, true}, [](device_pointer) {}};
    }
    void upload(device_pointer /*to*/, std::span<std::byte const> /*bytes*/) override { ++uploads; }
    void run_now(launch const& /*work*/) override {}

  private:
    device_properties properties_;
};

/// The source of the modules that an execution launches.
inline std::string launched_by(executable const& plan, bool in_place = false) {
    std::array<char, 2> buffers{};
    std::string sources;
    plan.for_each_launch(
        {&buffers[0], true}, {&buffers[in_place ? 0 : 1], true},
        [&](launch const& work) { sources += *static_cast<std::string*>(work.kernel); });
    return sources;
}

} // namespace fftrig::tests
