// Programs declare bbfft's types ahead of its headers, and again after them.
namespace bbfft {
struct configuration;
class jit_cache;
template <typename Event>
class plan;
} // namespace bbfft

unsigned dimensions_of(bbfft::configuration const& cfg);

#include <bbfft/jit_cache_all.hpp>
#include <bbfft/parser.hpp>
#include <bbfft/plan.hpp>
#include <bbfft/version.hpp>

#include <catch_compat.hpp>

namespace bbfft {
struct device_info;
}

unsigned dimensions_of(bbfft::configuration const& cfg) {
    return cfg.dim;
}

TEST_CASE("forward declarations name the library's own types") {
    CHECK(dimensions_of(bbfft::parse_fft_descriptor("scfo8x8")) == 2);
    bbfft::device_info const info = bbfft::parse_device_info("{64, {8}, 2048}");
    CHECK(info.max_work_group_size == 64);
    CHECK_FALSE(bbfft::plan<int>());
}

TEST_CASE("a cache keeps its kernels when it is moved or copied") {
    bbfft::jit_cache_key const key = {"kernel", bbfft::device_handle_t{1}};
    bbfft::jit_cache_all first;
    first.store(key, {7, [](bbfft::module_handle_t) {}});
    bbfft::jit_cache_all moved = std::move(first);
    bbfft::jit_cache_all const copied = moved;
    first = std::move(moved);
    CHECK(first.get(key).get() == 7);
    CHECK(copied.get(key).get() == 7);
}

TEST_CASE("the version's text agrees with its numbers") {
    using namespace bbfft;
    std::ostringstream text;
    text << 'v' << major_version << '.' << minor_version << '.' << patch_version << '-'
         << number_of_commits_since_release << '-' << git_commit;
    CHECK(text.str() == version);
}
