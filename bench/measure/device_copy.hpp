#pragma once

#include "bench/libraries/library.hpp"

namespace fftrig::bench {

/// The copy's name among the libraries.
inline constexpr char const* copy_name = "copy";

/// Makes the copies that transforms are measured against.
class device_copier {
  public:
    explicit device_copier(verify::device& dev);

    /// The faster of the driver's copy and a kernel's. Some drivers copy on one core, and that
    /// would flatter every library.
    std::unique_ptr<contender> fastest_copy(verify::buffer const& to, verify::buffer const& from,
                                            std::size_t bytes);

  private:
    verify::device& device_;
    verify::program program_;
};

} // namespace fftrig::bench
