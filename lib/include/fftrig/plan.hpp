#pragma once

#include "fftrig/detail/plan_handle.hpp"

#include <cstdint>
#include <utility>
#include <vector>

namespace fftrig {

namespace detail {

template <typename Event>
class event_plan_state : public plan_state {
  public:
    virtual Event execute(void const* in, void* out, std::vector<Event> const& wait_for) = 0;
};

template <typename Event>
class unmanaged_event_plan_state : public plan_state {
  public:
    virtual void execute(void const* in, void* out, Event signal_event,
                         std::uint32_t num_wait_events, Event* wait_events) = 0;
};

} // namespace detail

/// A transform that is ready to run. `execute` enqueues it after the given events, and returns an
/// event that completes with it.
template <typename Event>
class plan : public detail::plan_handle<detail::event_plan_state<Event>> {
  public:
    using event_t = Event;
    using detail::plan_handle<detail::event_plan_state<Event>>::plan_handle;

    Event execute(void const* in, void* out, std::vector<Event> const& wait_for = {}) {
        return this->state().execute(in, out, wait_for);
    }
    Event execute(void const* in, void* out, Event wait_for) {
        return execute(in, out, std::vector<Event>{std::move(wait_for)});
    }
    Event execute(void* inout, std::vector<Event> const& wait_for = {}) {
        return execute(inout, inout, wait_for);
    }
    Event execute(void* inout, Event wait_for) {
        return execute(inout, inout, std::move(wait_for));
    }
};

/// A plan for back ends on which the caller creates the events.
template <typename Event>
class plan_unmanaged_event : public detail::plan_handle<detail::unmanaged_event_plan_state<Event>> {
  public:
    using event_t = Event;
    using detail::plan_handle<detail::unmanaged_event_plan_state<Event>>::plan_handle;

    void execute(void const* in, void* out, Event signal_event = nullptr,
                 std::uint32_t num_wait_events = 0, Event* wait_events = nullptr) {
        this->state().execute(in, out, signal_event, num_wait_events, wait_events);
    }
    void execute(void* inout, Event signal_event = nullptr, std::uint32_t num_wait_events = 0,
                 Event* wait_events = nullptr) {
        execute(inout, inout, signal_event, num_wait_events, wait_events);
    }
};

} // namespace fftrig
