#pragma once

#include "harness/process/channel.hpp"

#include <sys/types.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

namespace fftrig::verify {

/// A worker crashed, hung or threw. It cannot be used again.
class worker_failure : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

struct worker_options {
    std::string role; ///< What `worker_role` returns in the new process.
    seconds timeout;  ///< The longest that it may stay silent over a request.
    /// Changes to the environment. No value removes the variable.
    std::map<std::string, std::optional<std::string>> environment = {};
};

/// Another process of this program, which answers requests through `serve`. Drivers and peers can
/// crash, hang or spoil their context; in a worker that costs one case.
class worker {
  public:
    explicit worker(worker_options const& options);
    worker(worker const&) = delete;
    worker& operator=(worker const&) = delete;
    ~worker();

    /// Throws `worker_failure`.
    message ask(message const& request);
    /// What the worker last announced during the latest request, or null.
    [[nodiscard]] message const& activity() const { return activity_; }

  private:
    /// Kills the process if it still runs, and returns its wait status.
    int reap();

    seconds timeout_;
    pid_t pid_ = 0;
    std::optional<channel> channel_;
    message activity_;
};

/// Replaces this process with the command, which is looked for in PATH. Returns only on failure.
std::error_code become(std::vector<std::string> command);

/// The role that this process was started in, or "" if it is not a worker.
std::string worker_role(int argc, char const* const* argv);

/// Tells the supervisor what a worker starts on, so that it can place a failure. It also restarts
/// the timeout.
using announcer = std::function<void(message const& activity)>;

/// A worker's main loop. The process ends when its supervisor goes or `answer` throws.
[[noreturn]] void
serve(std::function<message(message const& request, announcer const&)> const& answer);

/// Calls `task` with 0 ... count - 1, each on a thread of its own. Rethrows the first exception.
void in_parallel(std::size_t count, std::function<void(std::size_t)> const& task);

} // namespace fftrig::verify
