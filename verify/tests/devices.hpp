#pragma once

#include "verify/check/verifier.hpp"

#include <fftrig/layout.hpp>

#include <functional>
#include <string>
#include <vector>

namespace fftrig::verify::tests {

/// Runs the body on the first device of each back end, or on the one that FFTRIG_TEST_DEVICE names.
/// Having no device fails the test.
void on_each_device(std::function<void(verifier&)> const& body);

/// A failure shows the descriptor and the reason.
void expect_ok(outcome const& result, any_transform const& transform);

/// Plans, runs and judges the transform.
void expect_right(verifier& v, any_transform const& transform, plan_options const& planning = {},
                  trial_options const& options = {});

/// Plans for a device with so little local memory that small sizes need several passes.
plan_options for_small_device(device_type type = device_type::gpu);

template <typename T>
std::vector<T> download(device& dev, buffer const& b) {
    std::vector<T> values(b.bytes / sizeof(T));
    dev.download(values.data(), b, values.size() * sizeof(T));
    return values;
}

template <typename T>
void upload(device& dev, buffer const& b, std::vector<T> const& values) {
    dev.upload(b, values.data(), values.size() * sizeof(T));
}

} // namespace fftrig::verify::tests
