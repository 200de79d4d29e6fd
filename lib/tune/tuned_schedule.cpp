#include "tune/tuned_schedule.hpp"

#include "cache/environment.hpp"
#include "core/text.hpp"
#include "fftrig/tune/tuning_file.hpp"
#include "tune/schedule_space.hpp"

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

/// The file as it was last read, so that a plan from a cache stays quick, and what has been said
/// about it.
class current_file {
  public:
    /// Never destroyed, as a static object may make a plan in its destructor.
    static current_file& instance() {
        static auto* const only = new current_file;
        return *only;
    }

    /// Null if it cannot be read.
    std::shared_ptr<tune::tuning_file const> read(std::string const& path) {
        std::lock_guard const lock(mutex_);
        if (std::string stamp = stamp_of(path); stamp != stamp_) {
            stamp_ = std::move(stamp);
            file_.reset();
            reported_.clear();
            try {
                file_ = std::make_shared<tune::tuning_file>(tune::tuning_file::load(path));
            } catch (std::runtime_error const& error) {
                std::fprintf(stderr, "fftrig: %s\nfftrig: ignoring the tuning file\n",
                             error.what());
            }
        }
        return file_;
    }

    void report_stale(std::string const& descriptor) {
        std::lock_guard const lock(mutex_);
        if (reported_.insert(descriptor).second) {
            std::fprintf(stderr,
                         "fftrig: %s: the tuning of %s is stale, so the default schedule is used; "
                         "run `fftrig tune` again\n",
                         tuning_file_from_environment().c_str(), descriptor.c_str());
        }
    }

  private:
    std::mutex mutex_;
    std::string stamp_;
    std::shared_ptr<tune::tuning_file const> file_;
    std::set<std::string> reported_;
};

} // namespace

tuned_schedule::tuned_schedule(configuration const& cfg, device_info const& device,
                               std::optional<std::uint64_t> device_id)
    : cfg_(cfg), device_(device) {
    std::string const path = tuning_file_from_environment();
    if (auto const file = path.empty() ? nullptr : current_file::instance().read(path)) {
        if (auto const* const found = file->find(cfg, device, device_id);
            found != nullptr && !found->choices.values.empty()) {
            entry_ = {file, found};
        }
    }
}

std::string tuned_schedule::key() const {
    return entry_
               ? concat(entry_->descriptor, ' ', entry_->choices.to_string(), ' ', entry_->kernels)
               : "untuned";
}

schedule tuned_schedule::make() const {
    if (entry_) {
        if (!tune::is_stale(*entry_)) {
            return tune::schedule_with(entry_->choices, cfg_, device_);
        }
        current_file::instance().report_stale(entry_->descriptor);
    }
    return make_schedule(cfg_, device_);
}

} // namespace fftrig
