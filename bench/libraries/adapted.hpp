#pragma once

#include "bench/libraries/library.hpp"

#include <fftrig/adapter.h>

#include <array>

namespace fftrig::bench {

/// Where an adapter says why a call did not succeed.
class adapter_message {
  public:
    char* data() { return text_.data(); }
    [[nodiscard]] std::string text() const {
        return text_[0] != '\0' ? text_.data() : "the adapter gives no reason";
    }

  private:
    std::array<char, FFTRIG_ADAPTER_MESSAGE_SIZE + 1> text_{}; // The last ends any text.
};

/// Plans through the C interface. Throws `bad_configuration` if the adapter refuses.
std::unique_ptr<contender> plan_through(fftrig_adapter const& adapter, problem const& p);

} // namespace fftrig::bench
