#pragma once

#include "harness/device/device.hpp"
#include "verify/check/outcome.hpp"

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace fftrig::bench {

/// A transform, and the buffers that it will always run on. In place, they are one.
struct problem {
    verify::device& device;
    any_transform transform;
    verify::buffer input;
    verify::buffer output;
    verify::buffer filter;           ///< Empty unless it is a convolution.
    jit_cache* cache = nullptr;      ///< For fftrig.
    plan_profile* profile = nullptr; ///< Likewise.
    std::string store_to = {};       ///< For a peer that stores plans.
    std::string load_from = {};      ///< Likewise.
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
    /// Puts the last result into the problem's output, if the library keeps it elsewhere.
    virtual void deliver() {}
    void execute_for_checking() {
        execute();
        deliver();
    }

    /// The seconds that `count` executions take, by device events.
    virtual double time(verify::timer& dev, std::size_t count, routine const& around);
};

inline constexpr std::string_view host_back_end = "host";

/// A library of the race. `plan` throws `bad_configuration` for a problem that it cannot do.
struct library {
    std::string name;
    std::string version;
    std::function<std::unique_ptr<contender>(problem const&)> plan;
    std::function<void()> load = [] {}; ///< Keeps the loading of its code out of a timed plan.
    std::string adapter = {};           ///< Such as `cufft` or `mine.so`. Ours have none.
    std::string fault = {};             ///< Why it cannot be loaded.
    bool runs_on_host = false;
    bool runs_in_python = false;
    bool stores_plans = false;

    [[nodiscard]] bool is_override() const { return name == "override"; }
    [[nodiscard]] bool is_ours() const { return name == "fftrig" || is_override(); }
    /// What each case starts with.
    [[nodiscard]] verify::outcome first_outcome() const {
        return {fault.empty() ? verify::status::ok : verify::status::failed, fault};
    }
};

template <typename Contender>
std::unique_ptr<contender> plan_with(problem const& p) {
    return std::make_unique<Contender>(p);
}

library fftrig_library();

library const& library_named(std::vector<library> const& libraries, std::string const& name);

} // namespace fftrig::bench
