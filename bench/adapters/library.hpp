#pragma once

#include "harness/device/device.hpp"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace fftrig::bench {

/// A transform, and the buffers that it will always run on. In place, they are one.
struct problem {
    verify::device& device;
    configuration cfg;
    verify::buffer input;
    verify::buffer output;
    jit_cache* cache = nullptr;      ///< For fftrig.
    plan_profile* profile = nullptr; ///< Likewise.
};

/// What goes with each timed execution, in this order. Any of them may be empty.
struct routine {
    std::function<void()> restore_input = {}; ///< Not timed.
    std::function<void()> empty_caches = {};  ///< Not timed.
    std::function<void()> upload = {};
    std::function<void()> download = {}; ///< After the execution.

    [[nodiscard]] bool empty() const {
        return !(restore_input || empty_caches || upload || download);
    }
};

/// One library's plan for a problem.
class contender {
  public:
    virtual ~contender() = default;

    /// Enqueues one execution.
    virtual void execute() = 0;

    /// The seconds that `count` executions take, by device events.
    virtual double time(verify::timer& dev, std::size_t count, routine const& around);
};

/// An adapter. `plan` throws `bad_configuration` for a problem that the library cannot do.
struct library {
    std::string name;
    std::string version;
    std::string back_end; ///< Such as `cuda`. Empty if it runs beside any device.
    std::function<std::unique_ptr<contender>(problem const&)> plan;
    bool runs_on_host = false;

    [[nodiscard]] bool is_override() const { return name == "override"; }
    [[nodiscard]] bool is_ours() const { return name == "fftrig" || is_override(); }
    [[nodiscard]] bool runs_beside(verify::device_description const& dev) const {
        return back_end.empty() || back_end == dev.back_end();
    }
};

template <typename Contender>
std::unique_ptr<contender> plan_with(problem const& p) {
    return std::make_unique<Contender>(p);
}

// Each is defined if its adapter is built.
library fftrig_library();
library fftw_library();
library cufft_library();
library vkfft_cuda_library();
library vkfft_opencl_library();
library clfft_library();

std::vector<library> built_libraries();

/// The libraries with these names or, given none, all that run on the device itself.
/// Throws `usage_error`.
std::vector<library> choose_libraries(std::vector<library> const& built,
                                      std::vector<std::string> const& names,
                                      verify::device_description const& dev);

} // namespace fftrig::bench
