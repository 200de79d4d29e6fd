#include "cache/files.hpp"
#include "core/text.hpp"
#include "fftrig/text_file.hpp"
#include "files/services.hpp"

#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <sstream>
#include <thread>
#include <utility>

namespace fftrig {

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using clock = std::chrono::steady_clock;

/// Calls by descriptor.
using tally = std::map<std::string, std::uint64_t>;
/// Descriptors that ran with callbacks.
using names = std::set<std::string>;

constexpr std::size_t most_suite_bytes = std::size_t{16} << 20;
constexpr std::string_view calls_key = " calls=";
constexpr auto lock_patience = 10s;

/// Lines that it does not know, such as the user's comments, stay as they are.
std::string with_calls_added(std::string const& suite, tally calls) {
    std::string text;
    std::istringstream lines(suite);
    for (std::string line; std::getline(lines, line); text += line + '\n') {
        std::size_t const key = line.find(calls_key);
        auto const more = calls.find(line.substr(0, key));
        if (key != std::string::npos && more != calls.end()) {
            std::uint64_t before = 0;
            char const* const rest =
                std::from_chars(&line[key + calls_key.size()], line.data() + line.size(), before)
                    .ptr;
            line = concat(more->first, calls_key, before + more->second, rest);
            calls.erase(more);
        }
    }
    for (auto const& [descriptor, count] : calls) {
        text += concat(descriptor, calls_key, count, '\n');
    }
    return text;
}

/// All processes of a program add to one file. One that cannot lock it writes a file of its own.
void add_to_suite(fs::path path, tally const& calls, names const& with_callbacks) {
    fs::create_directories(path.parent_path());
    std::optional<file_lock> lock;
    for (auto const end = clock::now() + lock_patience;
         lock.emplace(path).is_busy() && clock::now() < end;) {
        std::this_thread::sleep_for(2ms);
    }
    if (!lock->is_held()) {
        std::array<char, 256> host{};
        gethostname(host.data(), host.size() - 1);
        path.replace_extension(concat(host.data(), '.', getpid(), ".txt"));
    }
    std::string const before = fs::exists(path)
                                   ? read_text_file(path, most_suite_bytes)
                                   : "# Transforms that ran, as fftrig recorded them\n";
    std::string text = with_calls_added(before, calls);
    for (std::string const& descriptor : with_callbacks) {
        std::string const warning =
            concat("# ", descriptor,
                   " ran with callbacks. A suite cannot hold them, so a bundle of it will miss.\n");
        text += text.find(warning) == std::string::npos ? warning : "";
    }
    write_file(path, text);
}

/// The calls of this process that no file has yet. An execution only counts. The files are written
/// at exit and, in case the process is killed, by a thread: soon after the first plan is made, and
/// then ever more seldom, down to once a minute.
class ledger {
  public:
    /// Never destroyed, as a static object may run a plan in its destructor.
    static ledger& instance() {
        static auto* const only = new ledger;
        return *only;
    }

    std::atomic<std::uint64_t>* counter(std::string const& suite, problem const& call) {
        std::lock_guard const lock(entries_mutex_);
        if (!std::exchange(has_thread_, true)) {
            std::thread([this] { save_now_and_then(); }).detach();
        }
        return &entries_[{suite, descriptor_of(call), call.has_callbacks()}];
    }

    void save(bool for_the_last_time) {
        std::lock_guard const saving(saving_mutex_);
        if (std::exchange(is_closed_, is_closed_ || for_the_last_time)) {
            return;
        }
        for (std::unique_lock lock(entries_mutex_); auto& [key, count] : entries_) {
            auto const& [suite, descriptor, has_callbacks] = key;
            if (std::uint64_t const calls = count.exchange(0); calls > 0) {
                unsaved_[suite].first[descriptor] += calls;
                if (has_callbacks) {
                    unsaved_[suite].second.insert(descriptor);
                }
            }
        }
        try {
            for (auto next = unsaved_.begin(); next != unsaved_.end();
                 next = unsaved_.erase(next)) {
                add_to_suite(next->first, next->second.first, next->second.second);
            }
        } catch (std::runtime_error const& error) {
            // The application goes on, and the next save tries again.
            if (!std::exchange(has_complained_, true)) {
                std::fprintf(stderr, "fftrig: FFTRIG_RECORD: %s\n", error.what());
            }
        }
    }

  private:
    ledger() {
        pthread_atfork([] { std::lock(instance().saving_mutex_, instance().entries_mutex_); },
                       [] { instance().unlock(); }, [] { instance().forget_parent(); });
    }

    void unlock() {
        entries_mutex_.unlock();
        saving_mutex_.unlock();
    }

    /// After a fork, the calls so far are the parent's to save.
    void forget_parent() {
        for (auto& entry : entries_) {
            entry.second = 0;
        }
        unsaved_.clear();
        has_thread_ = false;
        unlock();
    }

    void save_now_and_then() {
        for (std::chrono::milliseconds pause = 50ms;; pause = std::min(2 * pause, 60'000ms)) {
            std::this_thread::sleep_for(pause);
            save(false);
        }
    }

    std::mutex entries_mutex_;
    /// By the suite's path, the descriptor and whether it has callbacks.
    std::map<std::tuple<std::string, std::string, bool>, std::atomic<std::uint64_t>> entries_;
    bool has_thread_ = false;

    std::mutex saving_mutex_;
    std::map<std::string, std::pair<tally, names>> unsaved_; ///< By the suite's path.
    bool is_closed_ = false;
    bool has_complained_ = false;
};

/// It runs after the destructors of static objects.
[[gnu::destructor]] void save_recording() {
    ledger::instance().save(true);
}

} // namespace

std::atomic<std::uint64_t>* recorded_calls(std::string const& folder, problem const& call) {
    return ledger::instance().counter(
        fs::absolute(folder) / concat(program_invocation_short_name, ".txt"), call);
}

} // namespace fftrig
