#pragma once

#include <fftrig/adapter.h>
#include <fftrig/transform_spec.hpp>

#include <string>
#include <vector>

namespace fftrig::bench {

/// A transform as plug-ins get it, in its simplest form, which gives each peer its best chance.
/// The buffers and handles are left for the caller to fill in.
class adapter_problem : public fftrig_adapter_problem {
  public:
    explicit adapter_problem(any_transform const& transform);
    adapter_problem(adapter_problem const&) = delete;
    adapter_problem& operator=(adapter_problem const&) = delete;

    /// Throws `bad_configuration` if it has a feature that the adapter does not know.
    void require_features(fftrig_adapter const& adapter) const;

  private:
    std::string descriptor_;
    std::vector<fftrig_adapter_axis> axes_; ///< And then the batches.
    std::vector<fftrig_adapter_axis_detail> details_;
    std::vector<std::pair<fftrig_adapter_feature, char const*>> named_features_;
};

} // namespace fftrig::bench
