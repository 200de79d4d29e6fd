#include "core/problem.hpp"
#include "fftrig/bad_configuration.hpp"
#include "fftrig/layout.hpp"
#include "fftrig/transform_spec.hpp"

#include <catch_compat.hpp>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

namespace fftrig {
namespace {

std::string descriptor_of(transform_spec const& spec) {
    return to_configuration(spec).to_string();
}

/// Where each transform of a batch begins, on both sides.
using beginnings = std::multiset<std::pair<std::int64_t, std::int64_t>>;

beginnings repeated(beginnings const& inner, std::size_t count, std::int64_t in, std::int64_t out) {
    beginnings all;
    for (std::int64_t i = 0; std::cmp_less(i, count); ++i) {
        for (auto const& [a, b] : inner) {
            all.emplace(a + i * in, b + i * out);
        }
    }
    return all;
}

} // namespace

TEST_CASE("a spec means what the same call of numpy.fft means") {
    CHECK(descriptor_of({{1000, 64}, {-1}, dtype::complex64}) == "scfi64*1000");
    CHECK(descriptor_of({{64}, {0}, dtype::complex128, {}, direction::backward}) == "dcbi64");
    CHECK(descriptor_of({{64, 16}, {0}, dtype::complex64}) == "scfi16.64");
    CHECK(descriptor_of({{2, 50, 256, 512}, {-2, -1}, dtype::float32}) == "srfo512x256*100");
    CHECK(descriptor_of({{7, 6, 5, 4}, {1, 2}, dtype::complex128, dtype::float64}) ==
          "drbo4.5x6*7");
    CHECK(descriptor_of({.shape = {3, 10},
                         .axes = {1},
                         .input = dtype::float32,
                         .placement = placement::in_place}) == "srfi10*3");
    // NumPy halves the last axis named.
    CHECK(any_transform(transform_spec{{6, 4}, {1, 0}, dtype::float32}).to_string() ==
          "srfo4x6:halved");
    CHECK(output_layout(to_configuration({{5, 0, 8}, {2}, dtype::complex64})).size() == 0);
    transform_spec scaled{{4, 8, 2}, {0, 1}, dtype::complex64};
    scaled.normalization = normalization::by_points;
    CHECK(any_transform(scaled).get().factor == 1.0 / 32);
}

TEST_CASE("a spec that is incomplete or beyond the library is refused with the cause") {
    auto const refusal = [](transform_spec const& spec, char const* cause) {
        CHECK_THROWS_AS(to_configuration(spec), bad_configuration);
        CHECK_THROWS_WITH(to_configuration(spec), ContainsSubstring(cause));
    };
    constexpr auto complex = dtype::complex64;
    constexpr std::size_t huge = std::size_t{1} << 40;
    refusal({}, "shape is empty");
    refusal({{8}}, "axes is empty");
    refusal({{8}, {0}}, "input is not set");
    refusal({{8}, {1}, complex}, "1 is not an axis");
    refusal({{8}, {0, -1}, complex}, "named twice");
    refusal({{0}, {0}, complex}, "length 0");
    refusal({std::vector<std::size_t>(9, 2), {0, 1, 2, 3, 4, 5, 6, 7, 8}, complex}, "8 axes");
    refusal({{2, 2, 2, 2}, {0, 1, 2, 3}, complex}, "configuration");
    refusal({{8}, {0}, complex, dtype::complex128}, "same precision");
    refusal({{8}, {0}, dtype::float32, dtype::float32}, "both be real");
    refusal({{8}, {0}, dtype::float32, {}, direction::backward}, "runs forward");
    refusal({{2, 8}, {1}, complex, {}, {}, {1}}, "input_strides has 1 entries");
    refusal({{8}, {0}, complex, {}, {}, {-1}}, "configuration");
    refusal({{2, 8}, {1}, complex, {}, {}, {}, {4, 1}}, "overlap");
    refusal({{huge, huge, 8}, {2}, complex}, "overflows");
    refusal({{huge, huge, 8}, {2}, complex, {}, {}, {0, 0, 1}, {0, 0, 1}}, "overflows");
}

TEST_CASE("any spec covers exactly the elements of its arrays") {
    std::mt19937_64 random(6);
    for (int round = 0; round < 2000; ++round) {
        std::size_t const rank = 1 + random() % 8;
        transform_spec spec{.input = random() % 2 == 0 ? dtype::float32 : dtype::complex64};
        std::vector<int> order(rank);
        std::iota(order.begin(), order.end(), 0);
        std::generate_n(std::back_inserter(spec.shape), rank, [&] { return 1 + random() % 4; });
        for (auto* const strides : {&spec.input_strides, &spec.output_strides}) {
            if (random() % 3 == 0) {
                std::ranges::shuffle(order, random);
            }
            strides->resize(rank);
            for (std::ptrdiff_t next = 1; int const i : order) {
                strides->at(i) = next;
                next = next * static_cast<std::ptrdiff_t>(spec.shape.at(i)) +
                       (random() % 8 == 0 ? 1 : 0);
            }
        }
        std::ranges::shuffle(order, random);
        spec.axes.assign(order.begin(), order.begin() + 1 + static_cast<int>(random() % rank));

        using transformed = std::tuple<bool, u64, std::int64_t, std::int64_t>;
        std::multiset<transformed> wanted_axes;
        beginnings wanted = {{0, 0}};
        for (int i = 0; std::cmp_less(i, rank); ++i) {
            if (std::ranges::count(spec.axes, i) > 0) {
                wanted_axes.emplace(spec.input == dtype::float32 && i == spec.axes.back(),
                                    spec.shape.at(i), spec.input_strides.at(i),
                                    spec.output_strides.at(i));
            } else {
                wanted = repeated(wanted, spec.shape.at(i), spec.input_strides.at(i),
                                  spec.output_strides.at(i));
            }
        }
        std::multiset<transformed> axes;
        beginnings found = {{0, 0}};
        for (any_transform const made(spec); axis const& a : made.get().axes) {
            if (a.is_batch()) {
                found = repeated(found, a.length, a.in_stride, a.out_stride);
            } else {
                axes.emplace(a.role == axis_role::halved, a.length, a.in_stride, a.out_stride);
            }
        }
        REQUIRE((axes == wanted_axes && found == wanted));
    }
}

} // namespace fftrig
