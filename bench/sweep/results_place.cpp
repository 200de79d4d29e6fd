#include "bench/sweep/results_place.hpp"

#include "harness/usage_error.hpp"

#include <fftrig/text_file.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace fftrig::bench {
namespace {

/// Empty where the folder cannot be written, which the first write reports.
shared_handle<int> lock_beside(std::string const& path) {
    std::string const name = path + ".fftrig-lock";
    int const file = open(name.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (file < 0) {
        return {};
    }
    bool const is_busy = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    // A lock on a file that its last holder has removed excludes nobody.
    if (struct stat status{}; is_busy || (fstat(file, &status) == 0 && status.st_nlink == 0)) {
        close(file);
        throw verify::usage_error(path + ": another run is writing it; wait, or choose another");
    }
    return {file, [name](int held) {
                unlink(name.c_str());
                close(held);
            }};
}

} // namespace

results_place::results_place(std::string path) : path_(std::move(path)), current_(path_) {
    struct stat file {};
    if (stat(path_.c_str(), &file) == 0 && !S_ISREG(file.st_mode)) {
        throw verify::usage_error(path_ + ": cannot be replaced, as it is not a regular file");
    }
    lock_ = lock_beside(path_);
    if (file.st_size > 0) {
        current_ += ".unfinished-XXXXXX";
        if (close(mkstemp(current_.data())) != 0) {
            throw verify::usage_error(path_ +
                                      ": cannot be written, as its folder takes no new file");
        }
    }
}

void results_place::write(std::string const& text) const {
    try {
        write_file(current_, text);
    } catch (std::system_error const& error) {
        throw verify::usage_error(current_ + ": cannot be written: " + error.code().message());
    }
}

void results_place::finish(std::string const& text, bool is_whole) {
    std::string const aside = is_whole ? std::exchange(current_, path_) : path_;
    write(text);
    if (aside != path_) {
        unlink(aside.c_str());
    }
    if (!is_whole) {
        fmt::print(stderr, "interrupted, or nothing could run; the finished cases are in {}{}\n",
                   current_, current_ == path_ ? "" : ", and the earlier results stay in " + path_);
    }
    lock_ = {};
}

} // namespace fftrig::bench
