#pragma once

#include <functional>
#include <thread>

namespace fftrig::bench {

/// Holds back SIGINT and SIGTERM for an `interrupt_watch`. Call it before any thread starts, and so
/// before any driver does.
void hold_interrupts();

/// While it lives, SIGINT or SIGTERM runs `last_words` on an ordinary thread, and then ends the
/// process as that signal would have.
class interrupt_watch {
  public:
    explicit interrupt_watch(std::function<void()> last_words);

  private:
    std::jthread thread_;
};

} // namespace fftrig::bench
