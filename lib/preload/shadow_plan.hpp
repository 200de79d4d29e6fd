#pragma once

#include "fftrig/cuda/fft_plan.hpp"
#include "preload/foreign_layout.hpp"
#include "preload/tally.hpp"

#include <array>

namespace fftrig::preload {

/// What a program has told one of cuFFT's plans, and fftrig's plans for the same work. The real
/// plan is always made too, so that any call can go on to it.
class shadow_plan {
  public:
    enum class outcome { done, left_to_cufft, failed };

    void describe(many_layout layout, std::optional<dtype> input, std::optional<dtype> output);
    /// All its calls go to cuFFT.
    void rule_out(char const* reason);

    /// Counts the call and, under `fftrig accelerate`, tries to run it.
    outcome execute(void* in, void* out, bool is_backward);

    [[nodiscard]] bool
    has_types(std::pair<std::optional<dtype>, std::optional<dtype>> const& types) const {
        return types == std::pair(input_, output_);
    }
    [[nodiscard]] bool has_direction() const { return input_ == output_; }

    CUstream stream = nullptr;
    bool allocates_work_area = true;
    void* work_area = nullptr;
    std::size_t work_bytes = 0; ///< What cuFFT asked for.

  private:
    /// cuFFT learns the placement and the direction only from a call.
    struct route {
        std::once_flag preparing;
        std::string descriptor;
        counter* calls = nullptr;
        cuda::fft_plan plan; ///< Empty if the calls go to cuFFT.
        bool uses_work_area = false;
    };

    void prepare(route& way, bool in_place, bool is_backward) const;

    std::optional<many_layout> layout_;
    std::optional<dtype> input_;
    std::optional<dtype> output_;
    CUcontext context_ = nullptr;
    std::atomic<char const*> obstacle_ = nullptr;
    std::array<route, 4> routes_;
};

} // namespace fftrig::preload
