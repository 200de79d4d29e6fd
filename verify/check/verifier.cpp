#include "verify/check/verifier.hpp"

#include <fftrig/bad_configuration.hpp>

namespace fftrig::verify {

trial verifier::make_trial(any_transform const& transform, trial_options const& options) {
    precision const fp = transform.get().compute;
    return {*device_, kernels_.try_emplace(fp, *device_, fp).first->second, transform, options};
}

outcome verifier::verify(any_transform const& transform, plan_options const& planning,
                         trial_options const& options) {
    if (std::string const reason = obstacle(transform, device_->description()); !reason.empty()) {
        return {status::unsupported, reason};
    }
    std::unique_ptr<device_plan> plan;
    try {
        plan = device_->make_plan(transform, planning);
    } catch (bad_configuration const& refusal) {
        return {status::unsupported, refusal.what()};
    }
    trial t = make_trial(transform, options);
    plan->set_filter(t.filter());
    return t.judge([&] { plan->execute(t.input(), t.output()); });
}

} // namespace fftrig::verify
