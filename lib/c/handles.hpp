#pragma once

#include "c/boundary.hpp"
#include "fftrig/tune/tuning_entry.hpp"
#include "runtime/executable.hpp"

#include <map>
#include <mutex>

namespace fftrig::c {

/// What a device's handle and its plans share.
class session {
  public:
    session(std::string name, std::shared_ptr<device> dev)
        : name_(std::move(name)), device_(std::move(dev)),
          has_buffer_objects_(name_.starts_with("opencl")) {}

    [[nodiscard]] std::string const& name() const { return name_; }
    [[nodiscard]] std::shared_ptr<device> const& dev() const { return device_; }

    [[nodiscard]] device_pointer pointer(void const* buffer, bool is_svm = false) const {
        return {const_cast<void*>(buffer), has_buffer_objects_ && !is_svm && buffer != nullptr};
    }

    /// Throws if the device has no room.
    [[nodiscard]] device_memory allocate(std::size_t bytes, memory_kind kind) const;

    /// One thread at a time. A plan keeps a work area for each such queue, so there is only one.
    template <typename Work>
    void on_own_queue(Work const& work) {
        std::lock_guard const lock(queue_mutex_);
        if (!own_queue_) {
            own_queue_ = device_->make_queue(false);
        }
        work(*own_queue_);
    }

    template <typename Work>
    void on_queue(void* native, Work const& work) {
        if (native != nullptr || name_.starts_with("cuda")) {
            return work(*device_->borrow_queue(native));
        }
        on_own_queue(work);
    }

  private:
    std::string name_;
    std::shared_ptr<device> device_;
    bool has_buffer_objects_;
    std::mutex queue_mutex_;
    std::unique_ptr<queue> own_queue_;
};

} // namespace fftrig::c

struct fftrig_device_s {
    std::shared_ptr<fftrig::c::session> session;

    std::mutex mutex = {}; ///< For the rest.
    std::vector<std::shared_ptr<fftrig::jit_cache>> caches = {};
    std::shared_ptr<fftrig::tune::tuning_data const> tuning = {};
    std::map<void*, fftrig::device_memory> buffers = {};
};

struct fftrig_plan_s {
    std::shared_ptr<fftrig::c::session> session;
    fftrig::problem problem;
    std::string descriptor;
    bool has_external_workspace;
    std::shared_ptr<fftrig::executable const> ready;

    std::once_flag describing = {};
    std::string passes = {};
};
