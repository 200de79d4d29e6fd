// How configurations are put to cuFFT and VkFFT, by their manuals' formulas for an element's
// offset. No device is needed.

#include "bench/adapters/cufft_layout.hpp"
#include "bench/adapters/vkfft_layout.hpp"
#include "bench/libraries/adapter_problem.hpp"
#include "harness/cases/random_cases.hpp"
#include "verify/check/tensor.hpp"

#include <fftrig/parser.hpp>

#include <catch_compat.hpp>

#include <set>

namespace fftrig::bench {
namespace {

using namespace adapters;

/// Each transform as the offsets of its elements in order, whatever the order of the batch.
using transforms = std::set<std::vector<std::uint64_t>>;

transforms described(verify::tensor const& t) {
    std::vector<std::vector<std::uint64_t>> all(t.transforms());
    for (std::uint64_t element = 0; element < t.size(); ++element) {
        auto const i = t.index_of(element);
        all[t.transform_of(i)].push_back(t.offset_of(i) / (t.is_complex() ? 2 : 1));
    }
    return {all.begin(), all.end()};
}

/// b * idist + ((x * inembed[1] + y) * inembed[2] + z) * istride, for each call.
transforms seen_by_cufft(cufft_layout const& layout, cufft_layout::side const& side,
                         std::size_t element_size, bool halved) {
    auto lengths = layout.lengths;
    lengths.back() = halved ? lengths.back() / 2 + 1 : lengths.back();
    std::vector<std::uint64_t> points{0};
    for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
        std::vector<std::uint64_t> finer;
        for (auto const p : points) {
            for (long long i = 0; i < lengths[axis]; ++i) {
                finer.push_back(p * side.embed[axis] + i);
            }
        }
        points = finer;
    }
    transforms all;
    for (std::size_t call = 0; call < layout.calls; ++call) {
        for (long long b = 0; b < layout.batch; ++b) {
            auto offsets = points;
            for (auto& p : offsets) {
                p = call * side.bytes_per_call / element_size + b * side.distance + p * side.stride;
            }
            all.insert(offsets);
        }
    }
    return all;
}

cufft_layout for_cufft(any_transform const& transform) {
    adapter_problem p(transform);
    p.output = transform.get().placement == placement::in_place ? p.input : &p;
    return to_cufft_layout(p);
}

cufft_layout for_cufft(char const* descriptor) {
    return for_cufft(parse_fft_descriptor(descriptor));
}

vkfft_layout for_vkfft(char const* descriptor) {
    return to_vkfft_layout(adapter_problem(parse_fft_descriptor(descriptor)), 3);
}

} // namespace

TEST_CASE("cuFFT's advanced layout addresses exactly the described elements") {
    int checked = 0;
    for (auto const& c : verify::draw_cases({.count = 600, .seed = 3, .max_points = 300})) {
        INFO(c.transform.to_string());
        cufft_layout layout;
        try {
            layout = for_cufft(c.transform);
        } catch (refusal const&) {
            continue;
        }
        if (!layout.input.embed.empty()) {
            fftrig::problem const& p = c.transform.get();
            CHECK(seen_by_cufft(layout, layout.input, p.in.element.bytes(),
                                p.out.element.is_real) == described({p, side::in}));
            CHECK(seen_by_cufft(layout, layout.output, p.out.element.bytes(),
                                p.in.element.is_real) == described({p, side::out}));
            ++checked;
        }
    }
    CHECK(checked > 100);
}

TEST_CASE("cuFFT gets its basic layout and the fewest calls") {
    CHECK(for_cufft("srfi8x4*9").input.embed.empty());
    CHECK(for_cufft("srfi8x4*9").lengths == std::vector<long long>{4, 8});
    CHECK(for_cufft("scfo16.8*100").calls == 16);
    CHECK(for_cufft("scfo100.8*16").calls == 16);
    CHECK(for_cufft("scfo4.8*5i8,1,32o8,1,32").calls == 1);
    CHECK(for_cufft("srfo2.8*100").calls == 100); // Stepping along M would misalign the input.
    CHECK_THROWS_AS(for_cufft("srfo3.5*2"), refusal);
}

TEST_CASE("VkFFT gets M as an axis that it omits") {
    using sizes = std::vector<std::size_t>;
    auto const layout = for_vkfft("scfo16.8x4*9");
    CHECK(layout.omitted == std::vector{true, false, false});
    CHECK(layout.lengths == sizes{16, 8, 4});
    CHECK(layout.in_strides == sizes{16, 128, 512});
    CHECK(layout.batch == 9);
    CHECK_THROWS_AS(for_vkfft("scfo2.2x2x2"), refusal);
    CHECK_THROWS_AS(for_vkfft("srfo2.8"), refusal);
}

} // namespace fftrig::bench
