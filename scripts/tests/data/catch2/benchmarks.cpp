// The program that wrote the files beside it, with each version of Catch2:
//   ./benchmarks --reporter xml --benchmark-samples 5 --out version-N.xml
#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#else
#define CATCH_CONFIG_MAIN
#define CATCH_CONFIG_ENABLE_BENCHMARKING
#include <catch2/catch.hpp>
#endif

#include <chrono>
#include <stdexcept>
#include <thread>

namespace {

void nap(int milliseconds) {
    std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
}

} // namespace

TEST_CASE("sleep") {
    BENCHMARK("2 ms") {
        nap(2);
    };
    SECTION("long <&>") {
        BENCHMARK("20 ms") {
            nap(20);
        };
    }
}

TEST_CASE("wrong") {
    BENCHMARK("sum") {
        nap(1);
    };
    CHECK(2 + 2 == 5);
}

TEST_CASE("throws") {
    BENCHMARK("at once") {
        throw std::runtime_error("no device");
    };
}

TEST_CASE("no benchmark") {
    CHECK(true);
}
