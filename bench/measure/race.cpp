#include "bench/measure/race.hpp"

#include "bench/measure/conditions.hpp"
#include "bench/measure/energy.hpp"
#include "bench/measure/workload.hpp"
#include "harness/device/catalogue.hpp"

#include <fftrig/bad_configuration.hpp>

#include <algorithm>
#include <utility>

namespace fftrig::bench {

using verify::status;

track::track(std::string const& device_id, timing_mode mode)
    : verifier(verify::open_device(device_id)), copier(verifier.dev()), mode(mode) {
    if (mode.where == residency::cold) {
        sweeper.emplace(verifier.dev());
    }
}

race::race(track& on, any_transform const& transform, std::vector<library> const& libraries,
           verify::announcer const& announce)
    : device_(on.verifier.dev()) {
    if (std::string const reason = verify::obstacle(transform, device_.description());
        !reason.empty()) {
        outcomes_[copy_name] = {status::unsupported, reason};
        for (auto const& l : libraries) {
            outcomes_[l.name] = {status::unsupported, reason};
        }
        return;
    }
    trial_.emplace(on.verifier.make_trial(transform));
    verify::buffer const& input = trial_->input();
    for (auto const& l : libraries) {
        announce(l.name);
        if (has_host_threads_) { // FFTW plans by timing.
            await_idle_threads();
        }
        has_host_threads_ |= l.runs_on_host;
        enter(l, {device_, transform, input, trial_->output(), trial_->filter()}, on.mode.how);
    }

    announce(copy_name);
    if (has_host_threads_) {
        await_idle_threads();
    }
    std::size_t const copy_bytes = bytes_copied(transform) / 2;
    trial_->reset();
    pristine_input_ = device_.allocate(std::max(input.bytes, copy_bytes));
    device_.fill(pristine_input_, 0);
    device_.copy(pristine_input_, input, input.bytes);
    outcomes_[copy_name] = {};
    starters_[copy_name] = launched(
        on.mode.how,
        on.copier.fastest_copy(device_.allocate(copy_bytes), pristine_input_, copy_bytes), device_);
    set_up_routine(on, transform);
}

void race::set_up_routine(track const& on, any_transform const& transform) {
    verify::buffer const& input = trial_->input();
    if (input_needs_restoring_) {
        routine_.restore_input = [&] { device_.copy(input, pristine_input_, input.bytes); };
    }
    if (on.sweeper) {
        routine_.empty_caches = std::cref(*on.sweeper);
    }
    if (on.mode.where == residency::host) {
        host_input_.resize(verify::place_of(transform.get(), side::in).end());
        host_output_.resize(verify::place_of(transform.get(), side::out).end());
        device_.download(host_input_.data(), input, host_input_.size());
        routine_.upload = [&] { device_.upload(input, host_input_.data(), host_input_.size()); };
        routine_.download = [this] {
            device_.download(host_output_.data(), trial_->output(), host_output_.size());
        };
    }
}

void race::enter(library const& l, problem const& p, launching how) {
    outcomes_[l.name] = l.first_outcome();
    if (!l.fault.empty()) {
        return;
    }
    try {
        auto plan = launched(how, l.plan(p), device_);
        outcomes_[l.name] =
            trial_->judge([&] { plan->execute_for_checking(); },
                          l.is_ours() ? verify::our_standard : verify::peer_standard);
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
    if (has_host_threads_ && std::exchange(last_timed_, name) != name) {
        await_idle_threads();
    }
    return starters_.at(name)->time(device_, count, routine_);
}

std::optional<double> race::energy(std::string const& name, nvml_device const& gpu) {
    if (input_needs_restoring_) {
        return std::nullopt;
    }
    constexpr double seconds_between_readings = 0.01;
    contender& starter = *starters_.at(name);
    double const once = std::max(starter.time(device_, 1, {}), 1e-6);
    auto const count = static_cast<std::size_t>(std::ceil(seconds_between_readings / once));
    auto const run = [&] {
        for (std::size_t i = 0; i < count; ++i) {
            starter.execute();
        }
        device_.finish();
        return count;
    };
    return joules_per_execution([&] { return gpu.joules(); }, run);
}

} // namespace fftrig::bench
