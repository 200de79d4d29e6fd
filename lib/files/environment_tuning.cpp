#include "core/text.hpp"
#include "fftrig/tune/tuning_file.hpp"
#include "files/services.hpp"

#include <sys/stat.h>

#include <cstdio>
#include <mutex>

namespace fftrig {

namespace {

/// Changes when the file is edited or replaced. A pipe can be read only once, so its never does.
std::string stamp_of(std::string const& path) {
    struct stat file {};
    if (stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) {
        return path;
    }
    return concat(path, ' ', file.st_ino, ' ', file.st_size, ' ', file.st_mtim.tv_sec, ' ',
                  file.st_mtim.tv_nsec);
}

/// Nobody asked for it in the program, so it speaks up about what it cannot use.
class named_tuning_file final : public tune::tuning_file {
  public:
    explicit named_tuning_file(std::string const& path) : tuning_file(load(path)), path_(path) {}

    void report_stale(tune::tuning_entry const& entry) const override {
        std::lock_guard const lock(mutex_);
        if (reported_.insert(entry.descriptor).second) {
            std::fprintf(stderr,
                         "fftrig: %s: the tuning of %s is stale, so the default schedule is used; "
                         "run `fftrig tune` again\n",
                         path_.c_str(), entry.descriptor.c_str());
        }
    }

  private:
    std::string path_;
    mutable std::mutex mutex_;
    mutable std::set<std::string> reported_;
};

} // namespace

std::shared_ptr<tune::tuning_data const> current_tuning_file(std::string const& path) {
    struct last_read {
        std::mutex mutex;
        std::string stamp;
        std::shared_ptr<named_tuning_file const> file;
    };
    // Never destroyed, as a static object may make a plan in its destructor.
    static auto* const last = new last_read;
    std::lock_guard const lock(last->mutex);
    if (std::string stamp = stamp_of(path); stamp != last->stamp) {
        last->stamp = std::move(stamp);
        last->file.reset();
        try {
            last->file = std::make_shared<named_tuning_file>(path);
        } catch (std::runtime_error const& error) {
            std::fprintf(stderr, "fftrig: %s\nfftrig: ignoring the tuning file\n", error.what());
        }
    }
    return last->file;
}

} // namespace fftrig

fftrig::file_services const fftrig_file_services = {fftrig::current_tuning_file,
                                                    fftrig::recorded_calls};
