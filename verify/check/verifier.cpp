#include "verify/check/verifier.hpp"

#include <fftrig/bad_configuration.hpp>

namespace fftrig::verify {

trial verifier::make_trial(configuration const& cfg, trial_options const& options) {
    return {*device_, kernels_.try_emplace(cfg.fp, *device_, cfg.fp).first->second, cfg, options};
}

outcome verifier::verify(configuration const& cfg, plan_options const& planning,
                         trial_options const& options) {
    if (std::string const reason = obstacle(cfg, device_->description()); !reason.empty()) {
        return {status::unsupported, reason};
    }
    std::unique_ptr<device_plan> plan;
    try {
        plan = device_->make_plan(cfg, planning);
    } catch (bad_configuration const& refusal) {
        return {status::unsupported, refusal.what()};
    }
    trial t = make_trial(cfg, options);
    return t.judge([&] { plan->execute(t.input(), t.output()); });
}

} // namespace fftrig::verify
