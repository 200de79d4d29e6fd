#include "harness/process/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

namespace fftrig::verify {
namespace {

bool wait_for(int socket, short events, int milliseconds) {
    pollfd request{socket, events, 0};
    int ready = 0;
    do {
        ready = poll(&request, 1, milliseconds);
    } while (ready < 0 && errno == EINTR);
    return ready != 0;
}

} // namespace

channel::~channel() {
    close(socket_);
}

// On the wire: a length, and then CBOR, which unlike JSON text keeps NaN, infinity and the stray
// bytes in a driver's log.
void channel::send(message const& m) const {
    std::string bytes;
    message::to_cbor(m, bytes);
    std::size_t const size = bytes.size();
    bytes.insert(0, reinterpret_cast<char const*>(&size), sizeof(size));
    for (std::size_t done = 0; done < bytes.size();) {
        ssize_t const sent = ::send(socket_, &bytes[done], bytes.size() - done, MSG_NOSIGNAL);
        if (sent >= 0) {
            done += sent;
        } else if (errno != EINTR) {
            throw channel_closed();
        }
    }
}

message channel::receive() const {
    std::size_t size = 0;
    read(&size, sizeof(size));
    std::string bytes(size, '\0');
    read(bytes.data(), size);
    return message::from_cbor(bytes);
}

void channel::read(void* data, std::size_t bytes) const {
    for (std::size_t done = 0; done < bytes;) {
        ssize_t const got = recv(socket_, static_cast<char*>(data) + done, bytes - done, 0);
        if (got > 0) {
            done += got;
        } else if (got == 0 || errno != EINTR) {
            throw channel_closed();
        }
    }
}

bool channel::wait_for_input(seconds limit) const {
    return wait_for(socket_, POLLIN, static_cast<int>(limit.count() * 1000));
}

void channel::wait_until_closed() const {
    wait_for(socket_, POLLRDHUP, -1);
}

} // namespace fftrig::verify
