#pragma once

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

namespace fftrig::detail {

/// What the plans of all back ends can do, apart from running.
class plan_state {
  public:
    virtual ~plan_state() = default;

    [[nodiscard]] virtual std::size_t workspace_size() const = 0;
    virtual void set_workspace(void* workspace) = 0;
    virtual void set_user_data(void* user) = 0;
    [[nodiscard]] virtual std::string describe() const = 0;
};

/// A copyable handle; copies share one plan. `State` derives from `plan_state`.
template <typename State>
class plan_handle {
  public:
    plan_handle() = default;
    explicit plan_handle(std::shared_ptr<State> state) : state_(std::move(state)) {}

    explicit operator bool() const noexcept { return static_cast<bool>(state_); }

    /// Bytes of scratch that `execute` uses.
    [[nodiscard]] std::size_t workspace_size() const { return state().workspace_size(); }
    /// Later executions use this device memory, of `workspace_size()` bytes, aligned to 16.
    void set_workspace(void* workspace) { state().set_workspace(workspace); }
    /// Later executions hand this device pointer to callbacks that take user data.
    void set_user_data(void* user) { state().set_user_data(user); }
    /// The passes, as text for people.
    [[nodiscard]] std::string describe() const { return state().describe(); }

  protected:
    [[nodiscard]] State& state() const {
        if (!state_) {
            throw std::logic_error("the plan is empty; get one from make_plan");
        }
        return *state_;
    }

  private:
    std::shared_ptr<State> state_;
};

} // namespace fftrig::detail
