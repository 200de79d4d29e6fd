#pragma once

#include <memory>
#include <utility>

namespace fftrig {

/// Shared ownership of a driver's handle. The deleter runs when the last copy goes.
template <typename T>
class shared_handle {
  public:
    shared_handle() = default;

    template <typename Deleter>
    shared_handle(T handle, Deleter deleter)
        : handle_(new T(std::move(handle)), [deleter = std::move(deleter)](T* owned) {
              std::unique_ptr<T> const storage(owned);
              deleter(*storage);
          }) {}

    /// A value-initialised `T` if the handle is empty.
    [[nodiscard]] T get() const { return handle_ ? *handle_ : T{}; }
    explicit operator bool() const noexcept { return static_cast<bool>(handle_); }

  private:
    std::shared_ptr<T> handle_;
};

} // namespace fftrig
