#pragma once

#include "verify/check/check_kernels.hpp"
#include "verify/check/outcome.hpp"

#include <functional>

namespace fftrig::verify {

struct trial_options {
    reference_options reference = {};
    /// Poisoned bytes after the end of each buffer. With none, a memory checker sees every overrun.
    std::size_t guard_bytes = 4096;
};

/// What a library must do for its result to be `ok`.
struct standard {
    double bounds_allowed;
    bool preserves_input;
};

inline constexpr standard our_standard{.bounds_allowed = 1, .preserves_input = true};
/// Peers never promised our bound, and some document that they overwrite their input.
inline constexpr standard peer_standard{.bounds_allowed = 100, .preserves_input = false};

/// One transform's buffers and reference, against which any number of libraries can be judged.
/// With placement `in_place` the two buffers are one.
class trial {
  public:
    /// The batch must not be empty.
    trial(device& dev, check_kernels& kernels, any_transform const& transform,
          trial_options const& options);

    [[nodiscard]] buffer const& input() const { return input_; }
    [[nodiscard]] buffer const& output() const { return output_; }
    /// Empty unless it is a convolution.
    [[nodiscard]] buffer const& filter() const { return filter_; }

    /// Poisons both buffers, and writes the input's elements.
    void reset();
    /// Resets the buffers, calls `execute` and checks what it did. Their contents are then spoilt.
    outcome judge(std::function<void()> const& execute, standard const& rules = our_standard);
    /// Whether the last execution that was judged changed its input, as one in place always does.
    [[nodiscard]] bool input_was_overwritten() const { return input_was_overwritten_; }

  private:
    [[nodiscard]] bool in_place() const { return problem_.placement == placement::in_place; }
    [[nodiscard]] tensor filter_tensor() const;
    double sampled_error();
    std::string find_fault(double error, standard const& rules);
    std::optional<std::uint64_t> find_stray_write(buffer const& data, std::uint32_t poison,
                                                  std::vector<side> const& sides);

    device& device_;
    check_kernels& kernels_;
    problem problem_;
    tensor in_;
    tensor out_;
    buffer input_;
    buffer output_;
    buffer filter_;
    device_table filter_table_;
    device_table input_table_;
    device_table output_table_;
    double output_rms_ = 0;
    std::vector<output_sample> samples_;
    buffer sample_offsets_;
    bool input_was_overwritten_ = false;
};

/// The bytes of the transform's buffers.
std::size_t data_bytes(any_transform const& transform);

/// Why no library could be tried on this transform and device, or "".
std::string obstacle(any_transform const& transform, device_description const& dev);

} // namespace fftrig::verify
