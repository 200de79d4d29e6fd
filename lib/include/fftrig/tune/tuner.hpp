#pragma once

#include "fftrig/tune/computation.hpp"
#include "fftrig/tune/compute_device.hpp"

#include <limits>
#include <memory>
#include <optional>
#include <set>

namespace fftrig::tune {

/// Left to run, each visits every setting once.
enum class strategy {
    exhaustive, ///< In the space's order.
    random,
    local ///< Changes one parameter of the fastest setting that still has untried neighbours.
};

/// The search ends when any one is met, or no setting is left.
struct stop_condition {
    std::size_t candidates = std::numeric_limits<std::size_t>::max();
    /// Time spent searching. A candidate that has begun is finished.
    double seconds = std::numeric_limits<double>::infinity();
    /// A candidate is at least this fast.
    std::optional<double> target_seconds = {};
    /// So many settings in a row were skipped, as `identify` named them like an earlier one.
    std::size_t repeats = std::numeric_limits<std::size_t>::max();
};

enum class status { ok, build_failed, launch_failed, wrong };
char const* to_string(status s);

struct result {
    tune::setting setting = {};
    std::string identity = {}; ///< From `identify`, or else the setting's text.
    tune::status status = tune::status::ok;
    std::string message = {}; ///< Why it is not `ok`.
    /// From the launcher's start until all queues are idle, so the host's work counts.
    double seconds = 0;
    std::vector<kernel_profile> profiles = {};
};

struct search_options {
    tune::strategy strategy = tune::strategy::local;
    std::uint64_t seed = 1;
    stop_condition stop = {};
    /// Offline, the time is the median of so many runs. Far slower candidates get only one.
    unsigned repetitions = 5;
    /// Offline, whether each good candidate also gets profiling runs: one for each pass that the
    /// hardware needs to read `counters`, and one for the kernels' times.
    bool profile = false;
    counter_names counters = {};
    /// Candidates that compile at once; 0 for one to a core. None compiles while another is timed.
    unsigned jobs = 0;
    /// The identities that an earlier search has tried.
    std::set<std::string> skip = {};
    /// Called with the candidates that are about to compile together, and with each before it runs.
    std::function<void(std::vector<setting> const&)> on_start = {};
    std::function<void(result const&)> on_result = {};
};

/// Searches a computation's settings for the fastest that gives the right result.
///
/// It works on the device's own queues, and each function returns with them idle. Finish your own
/// work on a `user_buffer` before a call.
class tuner {
  public:
    /// Throws `std::invalid_argument` if `make_candidate` or `validate` is missing.
    tuner(compute_device device, computation what, search_options options = {});
    tuner(tuner&&) noexcept;
    tuner& operator=(tuner&&) noexcept;
    ~tuner();

    /// Offline tuning: tries candidates until the search ends, and returns `best()`.
    std::optional<result> tune();
    /// Tries one setting now, outside the search's limits. A local search may go on from it.
    result measure(setting const& s);

    /// Runs the computation once, unchecked. `real` replaces the arguments of the same names.
    void run(setting const& s, argument_map const& real = {});
    /// Online tuning: like `run`, with the search's next candidate, which is first validated on the
    /// computation's own arguments. If it fails there, or the search has ended, the best one runs.
    /// Returns the setting that ran. Throws a `std::runtime_error` if no candidate works.
    setting run_online(argument_map const& real = {});
    /// Reads a buffer as the last run left it.
    void download(std::string const& buffer, void* to, std::size_t bytes);

    /// One for each setting tried: its latest result, or its first failure.
    [[nodiscard]] std::vector<result> const& results() const;
    /// The fastest that is `ok`.
    [[nodiscard]] std::optional<result> best() const;

  private:
    class state;
    std::unique_ptr<state> state_;
};

} // namespace fftrig::tune
