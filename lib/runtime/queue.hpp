#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <variant>

namespace fftrig {

class device;

/// An address, or a place in a buffer object on back ends that have them.
struct device_pointer {
    void* value = nullptr;
    bool is_buffer_object = false;
    std::uint64_t offset = 0; ///< Bytes into the object. A launch ignores it; see `ir::parameter`.

    [[nodiscard]] device_pointer moved(std::int64_t bytes) const {
        return is_buffer_object
                   ? device_pointer{value, true, offset + static_cast<std::uint64_t>(bytes)}
                   : device_pointer{static_cast<char*>(value) + bytes};
    }
    bool operator==(device_pointer const&) const = default;
};

inline device_pointer at_address(void const* address) {
    return {const_cast<void*>(address)};
}

/// An array in local memory, whose size the launch gives.
struct local_array {
    std::size_t bytes;
};

using scalar_bytes = std::span<std::byte const>;
using launch_argument = std::variant<device_pointer, scalar_bytes, local_array>;

/// The value must outlast the launch call.
template <typename T>
scalar_bytes as_scalar(T const& value) {
    return std::as_bytes(std::span(&value, 1));
}

struct launch {
    void* kernel;                      ///< From `device::find_kernel`.
    std::array<std::uint64_t, 3> grid; ///< In groups.
    std::array<std::uint64_t, 3> block;
    std::uint64_t local_bytes; ///< CUDA's dynamic shared memory.
    std::span<launch_argument const> arguments;
    /// The kernel is a generated one. On Hopper and later those wait for earlier work themselves,
    /// so the launch need not.
    bool is_generated = false;
};

/// Takes the name of a kernel, and starts the launch.
using launch_starter = std::function<void(std::string const&, launch const&)>;
/// Gives its launches to the starter, in order.
using launch_sequence = std::function<void(launch_starter const&)>;

/// A point in a queue.
class event {
  public:
    virtual ~event() = default;

    [[nodiscard]] virtual void* native() const = 0;
    /// It may be false where the back end cannot tell.
    [[nodiscard]] virtual bool is_done() const = 0;
    /// Both are timed marks of one queue, and are done.
    [[nodiscard]] virtual double seconds_since(event const& start) const = 0;
};

using shared_event = std::shared_ptr<event>;

/// For a queue that cannot tell when its commands have ended, and so keeps its work areas.
inline shared_event never_done() {
    struct never final : event {
        [[nodiscard]] void* native() const override { return nullptr; }
        [[nodiscard]] bool is_done() const override { return false; }
        [[nodiscard]] double seconds_since(event const& /*start*/) const override { return 0; }
    };
    return std::make_shared<never>();
}

/// What the commands of one execution need for as long as they can run.
struct used_memory {
    std::shared_ptr<void const> plan;
    std::uint64_t plan_bytes = 0; ///< What all its executions share.
    std::uint64_t area_bytes = 0; ///< What this one has to itself.
};

/// A stream, a command queue or a command list: the user's, or one from `device::make_queue`. The
/// commands given to one such object run in order, and only `finish` waits for them.
class queue {
  public:
    virtual ~queue() = default;

    /// The back end's own handle, for other libraries.
    [[nodiscard]] virtual void* native() const = 0;
    [[nodiscard]] virtual std::shared_ptr<device> find_device() const = 0;

    virtual void start(launch const& work) = 0;
    /// Either side may be an address on the host.
    virtual void copy(device_pointer to, device_pointer from, std::size_t bytes) = 0;
    virtual void fill(device_pointer to, std::uint32_t word, std::size_t bytes) = 0;
    virtual shared_event mark(bool timed) = 0;
    virtual void finish() = 0;

    /// Runs a kernel to its end, and returns the device's seconds.
    virtual double time(launch const& work) {
        shared_event const before = mark(true);
        start(work);
        shared_event const after = mark(true);
        finish();
        return after->seconds_since(*before);
    }

    /// Records what `work` enqueues in a graph. The result replays it.
    virtual std::function<void()> capture(std::function<void()> const& /*work*/) {
        throw std::runtime_error("only the CUDA back end has graphs");
    }

    /// A number that no other queue has, if this one can `record` at present. It then has no need
    /// to track tables.
    [[nodiscard]] virtual std::optional<std::uint64_t> recording_id() const { return std::nullopt; }
    /// What starts all the launches on this queue with one command. Empty if the driver refuses.
    virtual std::function<void()> record(launch_sequence const& /*launches*/) { return {}; }

    // How a plan knows which of its executions may overlap, and when they have ended.

    using identity = std::array<std::uint64_t, 2>;
    /// Equal for queues on which `follow` can order two executions.
    [[nodiscard]] virtual identity identify() = 0;
    /// Later commands wait for the execution that left `earlier`, which is null if there was none.
    virtual void follow(event const* earlier) = 0;
    /// Makes `last` an event that is done once the commands so far can run no more, or null if
    /// nothing need wait for that. If they can be replayed, the plan is kept until then.
    virtual void track(shared_event& last, used_memory const& used) = 0;
    /// Whether commands need all that if they use no memory of the plan but `memory_kind::tables`.
    [[nodiscard]] virtual bool must_track_tables() const { return true; }
};

} // namespace fftrig
