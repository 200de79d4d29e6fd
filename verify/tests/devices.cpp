#include "verify/tests/devices.hpp"

#include "harness/device/catalogue.hpp"

#include <catch_compat.hpp>

#include <cstdlib>

namespace fftrig::verify::tests {

void on_each_device(std::function<void(verifier&)> const& body) {
    char const* const named = std::getenv("FFTRIG_TEST_DEVICE");
    bool found = false;
    for (auto const& d : list_devices()) {
        if (named != nullptr ? d.id == named : d.id.ends_with(":0")) {
            INFO("on " << d.id << ", " << d.name);
            verifier v(open_device(d.id));
            body(v);
            found = true;
        }
    }
    // No REQUIRE, which would count as a check in a test that has nothing to check here.
    if (!found) {
        FAIL("there is no device");
    }
}

void expect_ok(outcome const& result, any_transform const& transform) {
    INFO(transform.to_string() << " is " << to_string(result.status) << ": " << result.reason);
    CHECK(result.status == status::ok);
}

void expect_right(verifier& v, any_transform const& transform, plan_options const& planning,
                  trial_options const& options) {
    expect_ok(v.verify(transform, planning, options), transform);
}

plan_options for_small_device(device_type type) {
    return {.device = device_info{64, {8}, 2048, type}};
}

} // namespace fftrig::verify::tests
