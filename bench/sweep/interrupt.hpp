#pragma once

#include <functional>
#include <thread>

namespace fftrig::bench {

/// While it lives, SIGINT or SIGTERM runs `last_words` on an ordinary thread, and then ends the
/// process as that signal would have. Make the first before any other thread starts, and so before
/// any driver does. Between two of them the signals are held back.
class interrupt_watch {
  public:
    explicit interrupt_watch(std::function<void()> last_words = [] {});

  private:
    std::jthread thread_;
};

} // namespace fftrig::bench
