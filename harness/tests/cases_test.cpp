// From what users type and save to configurations. No device is needed.

#include "harness/cases/numpy_spelling.hpp"
#include "harness/cases/selection.hpp"
#include "harness/cases/suite.hpp"
#include "harness/usage_error.hpp"
#include "verify/check/error_bound.hpp"

#include <fftrig/parser.hpp>
#include <fftrig/shared_handle.hpp>

#include <catch_compat.hpp>
#include <unistd.h>

#include <fstream>
#include <set>

namespace fftrig::verify::tests {
namespace {

std::string text_of(std::vector<sweep_case> const& cases) {
    std::string text;
    for (auto const& c : cases) {
        text += (text.empty() ? "" : " ") + c.transform.to_string();
    }
    return text;
}

std::vector<sweep_case> read_as_file(std::string const& bytes) {
    std::string const path = "suite-" + std::to_string(getpid()) + ".txt";
    shared_handle<char const*> const file(path.c_str(), unlink);
    std::ofstream(path, std::ios::binary) << bytes;
    selection s;
    s.suites = {path};
    return select_cases(s);
}

std::string as_utf16(std::string const& ascii, bool big_endian) {
    std::string bytes;
    for (char const c : ascii) {
        bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
    }
    return bytes;
}

void expect_refusal(std::function<void()> const& action, std::string const& part) {
    std::string message = "nothing was refused";
    try {
        action();
    } catch (usage_error const& error) {
        message = error.what();
    }
    INFO("expected '" << part << "' in '" << message << "'");
    CHECK(message.find(part) != std::string::npos);
}

std::string grid_of(std::vector<std::string> sizes, std::vector<std::string> batches = {"1"}) {
    return text_of(expand_grid({std::move(sizes), std::move(batches)}));
}

} // namespace

TEST_CASE("a suite reads the same however it was saved") {
    std::string const clean = "pow2 scfo64*10 calls=3\ndrbi5x4\n";
    for (std::string const& bytes : std::vector<std::string>{
             clean,
             "pow2 scfo64*10 calls=3\r\ndrbi5x4",
             "pow2 scfo64*10 calls=3\rdrbi5x4\r",
             "\xef\xbb\xbf" + clean,
             "\xff\xfe" + as_utf16(clean, false),
             "\xfe\xff" + as_utf16(clean, true),
             as_utf16(clean, false),
             "\n# caf\xe9\n\t POW2\tSCFO64*10  CALLS=3 # why\n\n  \nDRBI5X4#\n",
             "pow2\xc2\xa0scfo64*10 calls=3\ndrbi5x4\n",
             "# the sizes that are in the test\npow2\xc2\xa0scfo64*10 calls=3\ndrbi5x4\n",
             clean + "\xef\xbb\xbfpow2 scfo64*10 calls=3\nother scfo1.64*10\n",
         }) {
        auto const cases = read_as_file(bytes);
        REQUIRE(text_of(cases) == "scfo64*10 drbi5x4");
        CHECK(cases[0].family == "pow2");
        CHECK(cases[0].calls == 3);
        CHECK(cases[1].family.empty());
        CHECK(cases[1].calls == 1);
    }
}

TEST_CASE("a bad suite is refused with the place and the cause") {
    auto const expect = [](std::string const& bytes, std::string const& part) {
        expect_refusal([&] { read_as_file(bytes); }, part);
    };
    expect("scfo8\r\n\r\nscfo64*\r\n", ".txt:3: ");
    expect("# only\nscfo8*2i1,1,8o1,1,4", ".txt:2: ");
    expect("scfo8 calls=0", "positive whole number");
    expect("scfo8 calls=1.5", "positive whole number");
    expect("scfo8 scfo16", "expected one");
    expect("a b scfo8", "expected one");
    expect("calls=4", "expected one");
    expect("# nothing\n", "holds no transform");
    expect(std::string("\177ELF\2\0\0", 7), "not a text file");
    expect(std::string(2000, 'x'), "longer than");
    expect(std::string(17 << 20, '\n'), "limit of 16 MiB");
    expect_refusal([] { load_suite("quik"); }, "quick");
    expect_refusal([] { load_suite("."); }, "directory");
}

TEST_CASE("the built-in suites are whole") {
    CHECK(load_suite("panel").size() == 138);
    for (char const* name : {"quick", "nightly"}) {
        std::set<transform_type> types;
        std::set<placement> placements;
        for (auto const& c : load_suite(name)) {
            types.insert(to_configuration(c.transform.get()).type);
            placements.insert(c.transform.get().placement);
        }
        CHECK(types.size() == 3);
        CHECK(placements.size() == 2);
    }
}

TEST_CASE("a grid holds every combination") {
    CHECK(grid_of({"2..4", "8..24:8", "3..30:x3"}) ==
          "scfo2 scfo3 scfo4 scfo8 scfo16 scfo24 scfo3 scfo9 scfo27");
    CHECK(grid_of({"4X5", "16.8"}, {"2", "1KiB"}) == "scfo4x5*2 scfo4x5*6 scfo16.8*2 scfo16.8");
    CHECK(
        text_of(expand_grid(
            {{"8"}, {"1kib"}, {"C2C", "r2c", "c2r"}, {"f64"}, {"forward", "backward"}, {"in"}})) ==
        "dcfi8*8 dcbi8*8 drfi8*16 drbi8*12");
}

TEST_CASE("a bad grid is refused with its flag") {
    for (char const* size :
         {"0", "0.64", "8x0", "9..3", "1..8:x1", "1..", "8:2", "4:2..8", "-4", "8*2", "big", ""}) {
        expect_refusal([&] { grid_of({size}); }, "--sizes: '" + std::string(size) + "'");
    }
    expect_refusal([] { grid_of({"8"}, {"12MB"}); }, "--batches: '12MB'");
    expect_refusal([] { grid_of({"1..18446744073709551615"}); }, "at most 100000 cases");
    expect_refusal([] { grid_of({"1..1000"}, {"1..1000"}); }, "at most 100000 cases");
    expect_refusal([] { grid_of({"1000000"}, {"1000000000000000"}); }, "overflows");
    expect_refusal([] { expand_grid({{"8"}, {"1"}, {"r2r"}}); }, "c2c, r2c, c2r");
}

TEST_CASE("random cases are repeatable, within their size, and of every kind") {
    auto const cases = draw_cases({.count = 400, .seed = 5, .max_points = 5000});
    CHECK(text_of(cases) == text_of(draw_cases({.count = 400, .seed = 5, .max_points = 5000})));
    CHECK(text_of(cases) != text_of(draw_cases({.count = 400, .seed = 6, .max_points = 5000})));

    std::set<std::string> kinds;
    std::set<std::size_t> dims;
    std::set<std::array<bool, 3>> traits;
    for (auto const& c : cases) {
        problem const& p = c.transform.get();
        u64 const m = p.axes.front().length;
        CHECK(m * p.points() * p.batch_count() <= 5000);
        kinds.insert(c.transform.to_string().substr(0, 4));
        dims.insert(p.lengths().size());
        traits.insert({m > 1, has_default_strides(p), is_smooth(p.points())});
    }
    CHECK(kinds.size() == 16);
    CHECK(dims.size() == 3);
    CHECK(traits.size() == 8);
}

TEST_CASE("a NumPy shape becomes a descriptor, and back") {
    auto const expect = [](numpy_request const& request, char const* descriptor, char const* text) {
        CHECK(from_numpy(request).to_string() == descriptor);
        CHECK(to_numpy(parse_problem(descriptor)).text == text);
    };
    expect({"100,256,512", "complex64", ""}, "scfo512x256x100",
           "fftn(complex64[100, 256, 512], axes=(0, 1, 2))");
    expect({"(100, 256, 512)", "float64", "-2,-1"}, "drfo512x256*100",
           "rfftn(float64[100, 256, 512], axes=(1, 2))");
    expect({"2,3,8,4,5", "float32", "2", true, true}, "srbi20.8*6",
           "irfft(complex64[6, 5, 20], n=8, axis=1)");
    CHECK(to_numpy(parse_problem("dcbo8i1,2,16o1,1,8")).text ==
          "ifft(strided complex128[8], axis=0)");

    expect({"2,3,4", "complex64", "0,2"}, "scfo4x3:batchx2",
           "fftn(complex64[2, 3, 4], axes=(0, 2))");
    expect({"6,4", "float32", "1,0"}, "srfo4x6:halved", "rfftn(float32[6, 4], axes=(1, 0))");
    expect({"2,3,4,5", "int8", ""}, "srfo5x4x3x2+in:i8",
           "rfftn(int8[2, 3, 4, 5], axes=(0, 1, 2, 3))");
    CHECK(
        to_numpy(parse_problem("drfo8:dct2x6:in4:out2*5+ortho")).text ==
        R"(dct(rfft(float64[5, 4, 8], n=6, axis=1, norm="ortho"), type=2, axis=2, norm="ortho")[:, :2, :])");

    expect_refusal([] { from_numpy({"4,4", "float32", "2"}); }, "--axes: '2'");
    expect_refusal([] { from_numpy({"2,2,2,2,2,2,2,2,2", "float32", ""}); }, "8 axes");
    expect_refusal([] { from_numpy({"4x4", "float32", ""}); }, "--shape");
    expect_refusal([] { from_numpy({"4", "int9", ""}); }, "--dtype");
}

} // namespace fftrig::verify::tests
