#pragma once

#include "fftrig/tune/computation.hpp"
#include "runtime/device.hpp"

#include <future>

namespace fftrig::tune {

struct built_kernel {
    kernel description;
    shared_module mod = {};
    kernel_handle handle = {};
};

struct built_candidate {
    tune::setting setting;
    std::map<std::string, built_kernel> kernels = {};
    launcher launch = {};
    std::optional<std::string> failure = {}; ///< If set, it cannot run.
};

/// Compiles candidates, and keeps recent modules for the next ones that share a source.
class builder {
  public:
    builder(device& dev, std::function<candidate(setting const&)> make_candidate)
        : device_(dev), make_candidate_(std::move(make_candidate)) {}

    /// Each new source compiles on a thread of its own. All have ended when this returns.
    std::vector<built_candidate> build(std::vector<setting> const& settings);

  private:
    void start(built_candidate& built);
    void finish(built_candidate& built);

    device& device_;
    std::function<candidate(setting const&)> make_candidate_;
    std::map<std::string, std::shared_future<shared_module>> modules_by_source_;
};

} // namespace fftrig::tune
