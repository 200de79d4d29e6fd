#pragma once

#include <fftrig/adapter.h>
#include <fftrig/configuration.hpp>

#include <string>
#include <vector>

namespace fftrig::bench {

/// A configuration as plug-ins get it, in its simplest form, which gives each peer its best chance.
/// The buffers and handles are left for the caller to fill in.
class adapter_problem : public fftrig_adapter_problem {
  public:
    explicit adapter_problem(configuration const& cfg);
    adapter_problem(adapter_problem const&) = delete;
    adapter_problem& operator=(adapter_problem const&) = delete;

  private:
    std::string descriptor_;
    std::vector<fftrig_adapter_axis> axes_;
    std::vector<fftrig_adapter_axis> batch_;
};

} // namespace fftrig::bench
