#include "preload/shadow_plan.hpp"

#include "backends/cuda/driver.hpp"
#include "fftrig/cuda/error.hpp"

#include <cstdio>

namespace fftrig::preload {

void shadow_plan::describe(many_layout layout, std::optional<dtype> input,
                           std::optional<dtype> output) {
    layout_ = std::move(layout);
    input_ = input;
    output_ = output;
    try {
        if (accelerates()) {
            cuda::driver().cuCtxGetCurrent(&context_);
        }
    } catch (cuda::error const&) {
        context_ = nullptr; // Planning will meet the same error, and report it.
    }
}

void shadow_plan::rule_out(char const* reason) {
    obstacle_ = reason;
}

void shadow_plan::prepare(route& way, bool in_place, bool is_backward) const {
    try {
        if (!layout_ || !input_ || !output_) {
            throw bad_configuration("the plan is of a kind that fftrig does not know");
        }
        transform_spec spec{.input = input_,
                            .output = output_,
                            .placement = in_place ? placement::in_place : placement::out_of_place};
        if (has_direction()) {
            spec.direction = is_backward ? direction::backward : direction::forward;
        }
        set_axes(spec, *layout_);
        any_transform const transform = spec;
        way.descriptor = transform.to_string();
        if (accelerates() && obstacle_ == nullptr) {
            way.plan =
                cuda::fft_plan(transform, context_, {.external_workspace = !allocates_work_area});
            way.uses_work_area = !allocates_work_area && way.plan.workspace_size() > 0;
            if (way.uses_work_area && way.plan.workspace_size() > work_bytes) {
                way.uses_work_area = false;
                way.plan = cuda::fft_plan(transform, context_);
            }
        }
        way.calls = obstacle_ != nullptr
                        ? nullptr
                        : &counter_of(way.plan ? "fftrig" : "cuFFT", way.descriptor);
    } catch (std::exception const& error) {
        way.plan = {};
        way.calls = &counter_of("cuFFT", way.descriptor, error.what());
    }
}

shadow_plan::outcome shadow_plan::execute(void* in, void* out, bool is_backward) {
    route& way = routes_[(in == out ? 2 : 0) + (is_backward ? 1 : 0)];
    std::call_once(way.preparing, [&] { prepare(way, in == out, is_backward); });
    if (char const* const reason = obstacle_) {
        ++counter_of("cuFFT", way.descriptor, reason);
        return outcome::left_to_cufft;
    }
    try {
        if (way.plan) {
            way.plan.execute(stream, in, out,
                             {.workspace = way.uses_work_area ? work_area : nullptr});
        }
        ++*way.calls;
        return way.plan ? outcome::done : outcome::left_to_cufft;
    } catch (std::logic_error const& error) { // Nothing was launched.
        ++counter_of("cuFFT", way.descriptor, error.what());
        return outcome::left_to_cufft;
    } catch (std::exception const& error) {
        std::fprintf(stderr, "fftrig: %s: %s\n", way.descriptor.c_str(), error.what());
        return outcome::failed;
    }
}

} // namespace fftrig::preload
