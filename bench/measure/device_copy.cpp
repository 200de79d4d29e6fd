#include "bench/measure/device_copy.hpp"

#include <algorithm>
#include <limits>

namespace fftrig::bench {
namespace {

constexpr std::uint64_t word_bytes = 16;
constexpr char const* source = R"(
KERNEL copy_words(GLOBAL uint4* to, GLOBAL uint4 const* from, u64 count) {
    if (ITEM < count) to[ITEM] = from[ITEM];
}
)";

class copy final : public contender {
  public:
    explicit copy(std::function<void()> enqueue) : enqueue_(std::move(enqueue)) {}

    void execute() override { enqueue_(); }

  private:
    std::function<void()> enqueue_;
};

} // namespace

device_copier::device_copier(verify::device& dev) : device_(dev), program_(dev.compile(source)) {}

std::unique_ptr<contender> device_copier::fastest_copy(verify::buffer const& to,
                                                       verify::buffer const& from,
                                                       std::size_t bytes) {
    copy by_driver([=, this] { device_.copy(to, from, bytes); });
    copy by_kernel([=, this, words = bytes / word_bytes] {
        program_("copy_words", words, {to.native(), from.native(), words});
    });
    double driver_s = std::numeric_limits<double>::infinity();
    double kernel_s = driver_s;
    for (int round = 0; round < 3; ++round) {
        driver_s = std::min(driver_s, by_driver.time(device_, 1, {}));
        kernel_s = std::min(kernel_s, by_kernel.time(device_, 1, {}));
    }
    return std::make_unique<copy>(kernel_s < driver_s ? by_kernel : by_driver);
}

} // namespace fftrig::bench
