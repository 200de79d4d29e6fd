#include "harness/process/channel.hpp"
#include "verify/outcome_message.hpp"

#include <catch_compat.hpp>

#include <sys/socket.h>

#include <array>
#include <cmath>

namespace fftrig::verify {

TEST_CASE("a message keeps NaN, infinity, absent values and bytes that are not UTF-8") {
    std::array<int, 2> ends{};
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0);
    channel const sender(ends[0]);
    channel const receiver(ends[1]);
    std::string const log("\xff\xe9\0log", 6);
    sender.send({{"nan", outcome{status::wrong, log, NAN}},
                 {"infinite", outcome{status::wrong, "", INFINITY}},
                 {"absent", outcome{status::failed}},
                 {"seed", UINT64_MAX},
                 {"seconds", 0.1}});

    message const got = receiver.receive();
    CHECK(got.at("nan").get<outcome>().reason == log);
    CHECK(std::isnan(got.at("nan").get<outcome>().error.value()));
    CHECK(got.at("infinite").get<outcome>().error == INFINITY);
    CHECK(got.at("absent").get<outcome>().status == status::failed);
    CHECK_FALSE(got.at("absent").get<outcome>().error);
    CHECK(got.at("seed").get<std::uint64_t>() == UINT64_MAX);
    CHECK(got.at("seconds").get<double>() == 0.1);
}

} // namespace fftrig::verify
