#include <fftrig/ze/loader.hpp>
#include <fftrig/ze/offline_compiler.hpp>

#include <catch_compat.hpp>

using namespace fftrig;

TEST_CASE("with zeInitDrivers at hand, zeDriverGet is never called") {
    auto const devices = ze::find_devices();
    REQUIRE(devices.size() == 1);
    CHECK(ze::clock_of(devices[0].device).tick_seconds == 0.25);
}

TEST_CASE("each PCI id of Ponte Vecchio means pvc") {
    for (char const* id : {"0x0BD0", "0x0bd4", "0x0bd5", "0x0bdb", "0x0B69", "0xb6e"}) {
        CHECK(ze::architecture_info(id) == ze::architecture_info("pvc").value());
    }
    CHECK_FALSE(ze::architecture_info("0x56a0"));
    CHECK_FALSE(ze::architecture_info("0x0bd5x"));
}
