#include "backends/sycl/sycl_queue.hpp"

#include "backends/sycl/sycl_device.hpp"

#include <cstring>
#include <deque>

namespace fftrig::sycl {

namespace {

/// In a queue that is out of order, executions without a work area may end in any order.
struct sycl_events final : event {
    static bool is_complete(::sycl::event const& e) {
        return e.get_info<::sycl::info::event::command_execution_status>() ==
               ::sycl::info::event_command_status::complete;
    }

    [[nodiscard]] void* native() const override { return nullptr; }
    [[nodiscard]] bool is_done() const override { return std::ranges::all_of(all, is_complete); }
    [[nodiscard]] double seconds_since(event const& start) const override {
        using end = ::sycl::info::event_profiling::command_end;
        return 1e-9 *
               static_cast<double>(
                   all.back().get_profiling_info<end>() -
                   static_cast<sycl_events const&>(start).all.back().get_profiling_info<end>());
    }

    std::deque<::sycl::event> all;
};

} // namespace

std::shared_ptr<device> sycl_queue::find_device() const {
    return std::make_shared<sycl_device>(queue_.get_context(), queue_.get_device());
}

void sycl_queue::submitted(::sycl::event const& done) {
    wait_for_ = {done};
    has_submitted_ = true;
}

::sycl::event sycl_queue::end() {
    return has_submitted_ ? wait_for_.front() : queue_.ext_oneapi_submit_barrier(wait_for_);
}

void sycl_queue::start(launch const& work) {
    // In SYCL the last axis is the fastest.
    auto const reversed = [](std::array<std::uint64_t, 3> const& e) {
        return ::sycl::range<3>(e[2], e[1], e[0]);
    };
    submitted(queue_.submit([&](::sycl::handler& group) {
        group.depends_on(wait_for_);
        for (int i = 0; launch_argument const& argument : work.arguments) {
            if (auto const* const pointer = std::get_if<device_pointer>(&argument)) {
                group.set_arg(i++, static_cast<void*>(pointer->value));
                continue;
            }
            // Plans pass nothing but pointers and numbers of 32 or 64 bits.
            scalar_bytes const bytes = std::get<scalar_bytes>(argument);
            std::uint64_t bits = 0;
            std::memcpy(&bits, bytes.data(), bytes.size());
            if (bytes.size() == sizeof(bits)) {
                group.set_arg(i++, bits);
            } else {
                group.set_arg(i++, static_cast<std::uint32_t>(bits));
            }
        }
        auto const block = reversed(work.block);
        group.parallel_for(::sycl::nd_range<3>(reversed(work.grid) * block, block),
                           *static_cast<::sycl::kernel*>(work.kernel));
    }));
}

void sycl_queue::copy(device_pointer to, device_pointer from, std::size_t bytes) {
    submitted(queue_.memcpy(to.value, from.value, bytes, wait_for_));
}

void sycl_queue::fill(device_pointer to, std::uint32_t word, std::size_t bytes) {
    submitted(queue_.fill(to.value, word, bytes / sizeof(word), wait_for_));
}

shared_event sycl_queue::mark(bool /*timed*/) {
    auto const made = std::make_shared<sycl_events>();
    made->all.push_back(end());
    return made;
}

void sycl_queue::follow(event const* earlier) {
    if (earlier != nullptr) {
        wait_for_.push_back(static_cast<sycl_events const*>(earlier)->all.back());
    }
}

void sycl_queue::track(shared_event& last, used_memory const& /*used*/) {
    last = last ? last : std::make_shared<sycl_events>();
    std::deque<::sycl::event>& running = static_cast<sycl_events&>(*last).all;
    while (!running.empty() && sycl_events::is_complete(running.front())) {
        running.pop_front();
    }
    running.push_back(end());
}

void wait_for_all(event const& tracked) {
    auto const& running = static_cast<sycl_events const&>(tracked).all;
    try {
        ::sycl::event::wait({running.begin(), running.end()});
    } catch (::sycl::exception const&) {
        // Work that has failed no longer uses the plan's memory.
    }
}

} // namespace fftrig::sycl
