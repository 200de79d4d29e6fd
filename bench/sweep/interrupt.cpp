#include "bench/sweep/interrupt.hpp"

#include <csignal>
#include <cstdio>

namespace fftrig::bench {
namespace {

sigset_t interrupts() {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    return set;
}

void watch(std::stop_token const& stop, std::function<void()> const& last_words) {
    sigset_t const set = interrupts();
    timespec const patience{.tv_sec = 0, .tv_nsec = 100'000'000};
    while (!stop.stop_requested()) {
        if (int const signal = sigtimedwait(&set, nullptr, &patience); signal > 0) {
            try {
                last_words();
            } catch (std::exception const& error) {
                std::fprintf(stderr, "fftrig: %s\n", error.what());
            }
            std::signal(signal, SIG_DFL);
            pthread_sigmask(SIG_UNBLOCK, &set, nullptr);
            std::raise(signal);
        }
    }
}

} // namespace

interrupt_watch::interrupt_watch(std::function<void()> last_words) {
    sigset_t const set = interrupts();
    pthread_sigmask(SIG_BLOCK, &set, nullptr);
    thread_ = std::jthread(watch, std::move(last_words));
}

} // namespace fftrig::bench
