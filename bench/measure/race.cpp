#include "bench/measure/race.hpp"

#include "bench/measure/workload.hpp"
#include "verify/device/catalogue.hpp"

#include <fftrig/bad_configuration.hpp>

#include <algorithm>

namespace fftrig::bench {

using verify::status;

track::track(std::string const& device_id)
    : verifier(verify::open_device(device_id)), copier(verifier.dev()) {}

race::race(track& on, configuration const& cfg, std::vector<library> const& libraries,
           verify::announcer const& announce)
    : device_(on.verifier.dev()) {
    if (std::string const reason = verify::obstacle(cfg, device_.description()); !reason.empty()) {
        outcomes_[copy_name] = {status::unsupported, reason};
        for (auto const& l : libraries) {
            outcomes_[l.name] = {status::unsupported, reason};
        }
        return;
    }
    trial_.emplace(on.verifier.make_trial(cfg));
    verify::buffer const& input = trial_->input();
    for (auto const& l : libraries) {
        announce(l.name);
        enter(l, {device_, cfg, input, trial_->output()});
    }

    announce(copy_name);
    std::size_t const copy_bytes = bytes_copied(cfg) / 2;
    trial_->reset();
    pristine_input_ = device_.allocate(std::max(input.bytes, copy_bytes));
    device_.fill(pristine_input_, 0);
    device_.copy(pristine_input_, input, input.bytes);
    outcomes_[copy_name] = {};
    starters_[copy_name] =
        on.copier.fastest_copy(device_.allocate(copy_bytes), pristine_input_, copy_bytes);
}

void race::enter(library const& l, problem const& p) {
    try {
        auto plan = l.plan(p);
        outcomes_[l.name] = trial_->judge(
            [&] { plan->execute(); }, l.is_ours() ? verify::our_standard : verify::peer_standard);
        if (outcomes_[l.name].status == status::ok) {
            // If one library needs it, all get it, so that all start from the same cache state.
            input_needs_restoring_ |= trial_->input_was_overwritten();
            starters_[l.name] = std::move(plan);
        }
    } catch (bad_configuration const& refusal) {
        outcomes_[l.name] = {status::unsupported, refusal.what()};
    }
}

std::vector<std::string> race::starters() const {
    std::vector<std::string> names;
    names.reserve(starters_.size());
    for (auto const& [name, plan] : starters_) {
        names.push_back(name);
    }
    return names;
}

double race::time(std::string const& name, std::size_t count) {
    std::function<void()> restore;
    if (input_needs_restoring_) {
        restore = [&] { device_.copy(trial_->input(), pristine_input_, trial_->input().bytes); };
    }
    return starters_.at(name)->time(device_, count, restore);
}

} // namespace fftrig::bench
