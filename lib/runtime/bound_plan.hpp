#pragma once

#include "runtime/executable.hpp"

namespace fftrig {

/// The front for `make_plan`, whose plans have one queue and keep their workspace and user data. A
/// back end derives from it, and adds `execute`.
template <typename Interface>
class bound_plan : public Interface {
  public:
    bound_plan(configuration const& cfg, std::shared_ptr<device> dev, plan_options const& options)
        : plan_(std::make_shared<executable>(checked_problem(cfg), std::move(dev), options,
                                             scratch_use::shared)) {}

    [[nodiscard]] std::size_t workspace_size() const override { return plan_->workspace_size(); }
    [[nodiscard]] std::string describe() const override { return plan_->describe(); }
    void set_workspace(void* workspace) override { bind_workspace({workspace}); }
    void set_user_data(void* user) override { bind_user_data({user}); }

    void bind_workspace(device_pointer workspace) {
        plan_->check_workspace(workspace);
        workspace_ = workspace;
    }
    void bind_user_data(device_pointer user) { user_ = user; }

    [[nodiscard]] device& dev() const { return plan_->dev(); }
    void run(queue& q, device_pointer in, device_pointer out) const {
        plan_->execute(q, {in, out, workspace_, user_});
    }

  private:
    std::shared_ptr<executable const> plan_;
    device_pointer workspace_;
    device_pointer user_;
};

} // namespace fftrig
