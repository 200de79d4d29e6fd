#pragma once

#include "harness/process/message.hpp"

#include <chrono>
#include <stdexcept>

namespace fftrig::verify {

using seconds = std::chrono::duration<double>;

class channel_closed : public std::runtime_error {
  public:
    channel_closed() : std::runtime_error("the other process has gone") {}
};

/// Owns one end of a stream socket, and carries messages over it.
class channel {
  public:
    explicit channel(int socket) : socket_(socket) {}
    channel(channel const&) = delete;
    channel& operator=(channel const&) = delete;
    ~channel();

    /// These throw `channel_closed`.
    void send(message const& m) const;
    [[nodiscard]] message receive() const;

    /// False if the time passes with the other end open and silent.
    [[nodiscard]] bool wait_for_input(seconds limit) const;
    void wait_until_closed() const;

  private:
    void read(void* data, std::size_t bytes) const;

    int socket_;
};

} // namespace fftrig::verify
