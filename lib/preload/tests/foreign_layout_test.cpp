// cuFFT documents its advanced layout by the same formula as FFTW does, so FFTW is the judge of
// both.

#include "core/storage.hpp"
#include "preload/foreign_layout.hpp"

#include <catch_compat.hpp>
#include <fftw3.h>

#include <random>

namespace fftrig::preload {
namespace {

using numbers = std::vector<double>;

/// Runs the problem that the translation gave, through FFTW's guru interface.
void run_translated(problem const& p, double* in, double* out) {
    std::vector<fftw_iodim64> axes;
    std::vector<fftw_iodim64> batches;
    for (axis const& a : p.axes) {
        auto& list = a.is_batch() ? batches : axes;
        list.insert(a.role == axis_role::halved ? list.end() : list.begin(),
                    {static_cast<std::ptrdiff_t>(a.length), a.in_stride, a.out_stride});
    }
    auto const plan_with = [&](auto planner, auto* from, auto* to, auto... sign) {
        return planner(std::ssize(axes), axes.data(), std::ssize(batches), batches.data(), from, to,
                       sign..., FFTW_ESTIMATE);
    };
    auto* const complex_in = reinterpret_cast<fftw_complex*>(in);
    auto* const complex_out = reinterpret_cast<fftw_complex*>(out);
    fftw_plan plan = p.in.element.is_real ? plan_with(fftw_plan_guru64_dft_r2c, in, complex_out)
                     : p.out.element.is_real
                         ? plan_with(fftw_plan_guru64_dft_c2r, complex_in, out)
                         : plan_with(fftw_plan_guru64_dft, complex_in, complex_out, p.sign);
    REQUIRE(plan != nullptr);
    fftw_execute(plan);
    fftw_destroy_plan(plan);
}

void run_as_given(transform_spec const& spec, many_layout const& l, double* in, double* out) {
    std::vector<int> const n(l.lengths.begin(), l.lengths.end());
    std::vector<int> const in_embed(l.input.embed.begin(), l.input.embed.end());
    std::vector<int> const out_embed(l.output.embed.begin(), l.output.embed.end());
    auto const plan_with = [&](auto planner, auto* from, auto* to, auto... sign) {
        return planner(std::ssize(n), n.data(), l.batch, from, in_embed.data(), l.input.stride,
                       *l.input.distance, to, out_embed.data(), l.output.stride, *l.output.distance,
                       sign..., FFTW_ESTIMATE);
    };
    auto* const complex_in = reinterpret_cast<fftw_complex*>(in);
    auto* const complex_out = reinterpret_cast<fftw_complex*>(out);
    fftw_plan plan = spec.input == dtype::float64
                         ? plan_with(fftw_plan_many_dft_r2c, in, complex_out)
                     : spec.output == dtype::float64
                         ? plan_with(fftw_plan_many_dft_c2r, complex_in, out)
                         : plan_with(fftw_plan_many_dft, complex_in, complex_out, FFTW_FORWARD);
    REQUIRE(plan != nullptr);
    fftw_execute(plan);
    fftw_destroy_plan(plan);
}

many_layout::side random_side(std::mt19937& random, many_layout const& l) {
    many_layout::side side;
    std::int64_t size = 1;
    for (std::int64_t const length : l.lengths) {
        size *= side.embed.emplace_back(length + random() % 3);
    }
    bool const interleaves = random() % 2 == 0;
    side.stride = interleaves ? l.batch : 1 + static_cast<std::int64_t>(random() % 2);
    side.distance = interleaves ? 1 : size * side.stride + static_cast<std::int64_t>(random() % 3);
    return side;
}

std::string descriptor_of_basic(many_layout const& layout, dtype in, dtype out, placement place) {
    transform_spec spec{.input = in, .output = out, .placement = place};
    set_axes(spec, layout);
    return any_transform(spec).to_string();
}

} // namespace

TEST_CASE("an advanced layout is translated to the same transform of the same elements") {
    std::mt19937 random(1);
    for (int round = 0; round < 300; ++round) {
        many_layout layout{std::vector<std::int64_t>(1 + random() % 3),
                           1 + static_cast<std::int64_t>(random() % 3)};
        std::ranges::generate(layout.lengths, [&] { return 1 + random() % 5; });
        layout.input = random_side(random, layout);
        layout.output = random_side(random, layout);
        transform_spec spec{.input = round % 3 == 1 ? dtype::float64 : dtype::complex128,
                            .output = round % 3 == 2 ? dtype::float64 : dtype::complex128,
                            .placement = placement::out_of_place};
        set_axes(spec, layout);
        any_transform const translated = spec;

        numbers in(5000);
        std::ranges::generate(in, [&] { return random() % 100; });
        numbers same_in = in; // Complex to real spoils it.
        numbers wanted(in.size());
        numbers found(in.size());
        run_as_given(spec, layout, in.data(), wanted.data());
        run_translated(translated.get(), same_in.data(), found.data());
        INFO(translated.to_string());
        REQUIRE(std::ranges::equal(found, wanted,
                                   [](double a, double b) { return std::abs(a - b) < 1e-8; }));
    }
}

TEST_CASE("the basic layout is packed, with real rows padded in place") {
    using enum dtype;
    using enum placement;
    CHECK(descriptor_of_basic({{5, 6}, 7}, complex64, complex64, out_of_place) == "scfo6x5*7");
    CHECK(descriptor_of_basic({{5, 6}, 7}, float32, complex64, out_of_place) == "srfo6x5*7");
    CHECK(descriptor_of_basic({{5, 7}, 2}, float64, complex128, in_place) == "drfi7x5*2");
    CHECK(descriptor_of_basic({{6}, 3}, complex64, float32, in_place) == "srbi6*3");
    CHECK(descriptor_of_basic({{8}, 3}, complex32, complex32, in_place) ==
          "scfi8*3+in:f16+out:f16");
}

} // namespace fftrig::preload
