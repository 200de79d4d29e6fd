#include "bench/sweep/results_place.hpp"

#include "harness/usage_error.hpp"

#include <fftrig/text_file.hpp>

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>
#include <utility>

namespace fftrig::bench {

results_place::results_place(std::string path) : path_(std::move(path)), current_(path_) {
    struct stat file {};
    if (stat(path_.c_str(), &file) == 0 && !S_ISREG(file.st_mode)) {
        throw verify::usage_error(path_ + ": cannot be replaced, as it is not a regular file");
    }
    if (lock_.emplace(path_).is_busy()) {
        throw verify::usage_error(path_ + ": another run is writing it; wait, or choose another");
    }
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

void results_place::finish(std::string const& text, std::string_view shortfall) {
    bool const is_whole = shortfall.empty();
    std::string const aside = is_whole ? std::exchange(current_, path_) : path_;
    write(text);
    if (aside != path_) {
        unlink(aside.c_str());
    }
    if (!is_whole) {
        fmt::print(stderr, "{}; the finished cases are in {}{}\n", shortfall, current_,
                   current_ == path_ ? "" : ", and the earlier results stay in " + path_);
    }
    lock_.reset();
}

} // namespace fftrig::bench
