#pragma once

#include "runtime/executable.hpp"

namespace fftrig {

/// Implements `detail::plan_state`. A back end derives from it and adds `execute`.
template <typename Interface>
class basic_plan_state : public Interface {
  public:
    explicit basic_plan_state(executable ready) : program(std::move(ready)) {}

    [[nodiscard]] std::size_t workspace_size() const override { return program.workspace_size(); }
    void set_workspace(void* workspace) override { program.set_workspace({workspace}); }
    void set_user_data(void* user) override { program.set_user_data({user}); }
    [[nodiscard]] std::string describe() const override { return program.describe(); }

    executable program;
};

} // namespace fftrig
