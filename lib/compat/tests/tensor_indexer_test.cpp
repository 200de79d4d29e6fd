#include <bbfft/tensor_indexer.hpp>

#include <catch_compat.hpp>

#include <random>

namespace {

using bbfft::layout;
using bbfft::tensor_indexer;

/// Every element must keep its offset when modes 1 and 2 are fused, and when they are split again.
template <layout L>
void check_views(std::array<int, 4> const& shape) {
    constexpr bool by_rows = L == layout::row_major;
    tensor_indexer<int, 4, L> const whole(shape);
    auto const fused = whole.template fused<1, 2>();
    auto const split = fused.reshaped_mode(1, std::array{shape[1], shape[2]});
    REQUIRE(split.shape() == shape);
    REQUIRE(split.stride() == whole.stride());
    REQUIRE(whole.fused().shape(0) == whole.size());

    // Counts through the elements in the order of memory.
    std::array<int, 4> at{};
    for (int offset = 0; offset < shape[0] * shape[1] * shape[2] * shape[3]; ++offset) {
        REQUIRE(whole(at) == offset);
        int const middle = by_rows ? at[1] * shape[2] + at[2] : at[1] + shape[1] * at[2];
        REQUIRE(fused(at[0], middle, at[3]) == offset);
        for (int rank = 0; rank < 4; ++rank) {
            int const mode = by_rows ? 3 - rank : rank;
            if ((at[mode] = (at[mode] + 1) % shape[mode]) != 0) {
                break;
            }
        }
    }
}

} // namespace

TEST_CASE("an indexer agrees with a C array") {
    char const values[2][3][5] = {};
    constexpr tensor_indexer<std::ptrdiff_t, 3> index({2, 3, 5});
    static_assert(index.size() == sizeof(values) && decltype(index)::dim() == 3);
    CHECK(index(1, 2U, 3L) == &values[1][2][3] - &values[0][0][0]);
    CHECK(bbfft::vector_indexer<int>({4}, {3})(2) == 6);
}

TEST_CASE("fusing and reshaping modes moves no element") {
    std::mt19937 random(1);
    for (int round = 0; round < 20; ++round) {
        std::array<int, 4> shape{};
        for (int& extent : shape) {
            extent = 1 + static_cast<int>(random() % 4);
        }
        check_views<layout::row_major>(shape);
        check_views<layout::col_major>(shape);
    }
}

TEST_CASE("padding counts towards the size, and keeps modes apart") {
    tensor_indexer<int, 3, layout::col_major> const padded({2, 3, 4}, {1, 2, 10});
    CHECK(padded.size() == 40);
    CHECK(padded.may_fuse<0, 1>());
    CHECK_FALSE(padded.may_fuse<1, 2>());
    CHECK_THROWS_AS(padded.fused(), std::invalid_argument);
    CHECK_FALSE(padded.may_reshape_mode(2, std::array{2, 3}));
    CHECK_FALSE(padded.may_reshape_mode(3, std::array{2, 2}));
    CHECK_THROWS_AS(padded.reshaped_mode(-1, std::array{2, 2}), std::invalid_argument);
    CHECK(bbfft::matrix_indexer<int>({3, 4}, {1, 3}).size() == 12);
    CHECK(bbfft::matrix_indexer<int>().size() == 0);
}

TEST_CASE("an array is cut or filled to fit") {
    CHECK(bbfft::fit_array<2>(std::array{1, 2, 3}) == std::array{1, 2});
    CHECK(bbfft::fit_array<3>(std::array{1, 2}) == std::array{1, 2, 0});
    CHECK(bbfft::fit_array<2>(std::array{1UL}, 7) == std::array{1UL, 7UL});
}
