#include "runtime/recording.hpp"

#include "cache/environment.hpp"
#include "cache/files.hpp"
#include "core/text.hpp"
#include "fftrig/text_file.hpp"
#include "runtime/admission.hpp"

#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <map>
#include <mutex>
#include <optional>
#include <sstream>
#include <thread>

namespace fftrig {

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using clock = std::chrono::steady_clock;

/// Calls by descriptor.
using tally = std::map<std::string, std::uint64_t>;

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
void add_to_suite(fs::path path, tally const& calls) {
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
    write_file(path, with_calls_added(before, calls));
}

/// The calls of this process that no file has yet. It saves at exit and, in case the process is
/// killed, at the first call and then ever more seldom, down to once a minute.
class ledger {
  public:
    /// Never destroyed, as a static object may run a plan in its destructor.
    static ledger& instance() {
        static auto* const only = [] {
            std::atexit([] { instance().close(); });
            return new ledger;
        }();
        return *only;
    }

    void count(std::string const& suite, std::string const& descriptor) {
        std::lock_guard const lock(mutex_);
        forget_parent();
        ++unsaved_[suite][descriptor];
        if (closed_ || clock::now() >= next_save_) {
            save();
            next_save_ = clock::now() + interval_;
            interval_ = std::min(2 * interval_, 60s);
        }
    }

  private:
    void close() {
        std::lock_guard const lock(mutex_);
        forget_parent();
        closed_ = true;
        save();
    }

    /// After a fork, the calls so far are the parent's to save.
    void forget_parent() {
        if (pid_t const self = getpid(); self != owner_) {
            owner_ = self;
            unsaved_.clear();
        }
    }

    void save() {
        try {
            for (auto next = unsaved_.begin(); next != unsaved_.end();
                 next = unsaved_.erase(next)) {
                add_to_suite(next->first, next->second);
            }
        } catch (std::runtime_error const& error) {
            // The application goes on, and the next save tries again.
            if (!has_complained_) {
                std::fprintf(stderr, "fftrig: FFTRIG_RECORD: %s\n", error.what());
            }
            has_complained_ = true;
        }
    }

    std::mutex mutex_;
    std::map<std::string, tally> unsaved_; ///< By the suite's path.
    pid_t owner_ = 0;
    clock::time_point next_save_;
    std::chrono::seconds interval_ = 1s;
    bool closed_ = false;
    bool has_complained_ = false;
};

} // namespace

call_recorder::call_recorder(configuration const& cfg) {
    std::string const folder = recording_folder_from_environment();
    if (folder.empty()) {
        return;
    }
    suite_ = fs::absolute(folder) / concat(program_invocation_short_name, ".txt");
    for (configuration const& call : placements_of(cfg)) {
        (call.placement == placement::in_place ? in_place_ : out_of_place_) = call.to_string();
    }
}

void call_recorder::count(bool in_place) const {
    if (!suite_.empty()) {
        // Behind callbacks, both pointers of an out-of-place call may be null.
        bool const as_in_place = out_of_place_.empty() || (in_place && !in_place_.empty());
        ledger::instance().count(suite_, as_in_place ? in_place_ : out_of_place_);
    }
}

} // namespace fftrig
