#include "planner/tunable.hpp"
#include "runtime/blueprint.hpp"
#include "verify/tests/devices.hpp"

#include <fftrig/describe.hpp>
#include <fftrig/jit_cache_all.hpp>
#include <fftrig/parser.hpp>
#include <fftrig/text_file.hpp>
#include <fftrig/tune/tuning_file.hpp>

#include <catch_compat.hpp>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <random>
#include <thread>

namespace fftrig::tune {
namespace {

/// As version 1 wrote it. Every later version must read it.
std::string const sample_v1 =
    "fftrig-tuning 1\n"
    "device 90 {1024, {32}, 232448, gpu, 16777216} NVIDIA H100\n"
    "drbi64x64*10 seconds=2.000e-05 default_seconds=2.000e-05 kernels=0a1b2c3d tried=0a1b2c3d\n"
    "scfo4096*8192 max_radix=8 tile_bytes=32768 seconds=1.900e-04 default_seconds=2.100e-04 "
    "kernels=00ff00ff tried=00ff00ff,12345678 failed=12345678\n"
    "end\n";

device_info const gpu{1024, {32}, 49152, device_type::gpu};

/// Some choice that visibly changes the schedule, whatever the planner's defaults are.
setting unusual(std::string const& descriptor, device_info const& info = gpu) {
    problem const whole = to_problem(parse_fft_descriptor(descriptor));
    auto const passes = [&](setting const& s) {
        return describe(blueprint_with(s, whole, {info})->schedule, whole.batch_count());
    };
    for (tunable const& p : tunables(default_target(whole, class_of(whole, info), {info}).prefer)) {
        setting choice{{{p.name, p.values.back()}}};
        if (passes(choice) != passes({})) {
            return choice;
        }
    }
    throw std::logic_error("no choice changes the schedule of " + descriptor);
}

tuning_entry entry_for(std::string const& descriptor, setting const& choices, double seconds = 1,
                       device_info const& info = gpu, std::uint64_t id = 80) {
    std::string const kernels =
        blueprint_with(choices, to_problem(parse_fft_descriptor(descriptor)), {info})
            ->fingerprint();
    return {id, info, "", descriptor, choices, kernels, seconds, 10, {kernels}};
}

tuning_file file_of(tuning_entry const& entry) {
    tuning_file file;
    file.put(entry);
    return file;
}

/// An empty file that FFTRIG_TUNING names for as long as this lives.
class file_in_use {
  public:
    file_in_use() {
        close(mkstemp(path.data()));
        setenv("FFTRIG_TUNING", path.c_str(), 1);
    }
    file_in_use(file_in_use const&) = delete;
    file_in_use& operator=(file_in_use const&) = delete;
    ~file_in_use() {
        unsetenv("FFTRIG_TUNING");
        std::remove(path.c_str());
    }

    void hold(tuning_entry const& entry) const { write_file(path, file_of(entry).to_string()); }

    std::string path = P_tmpdir "/fftrig-tuning-XXXXXX";
};

TEST_CASE("a tuning file of version 1 is read, and written back as it was") {
    tuning_file const file = tuning_file::parse(sample_v1, "t");
    CHECK(file.to_string() == sample_v1);
    CHECK(tuning_file::parse(sample_v1 + sample_v1, "t").to_string() == sample_v1);

    device_info const hopper = parse_device_info("{1024, {32}, 232448, gpu, 16777216}");
    auto const* const entry = file.find(parse_fft_descriptor("scfo4096*300"), hopper, 90);
    REQUIRE(entry != nullptr);
    CHECK(entry->choices.to_string() == "max_radix=8 tile_bytes=32768");
    CHECK(entry->seconds == 1.9e-4);
    CHECK(file.find(parse_fft_descriptor("scfo4096*99"), hopper, std::nullopt) == entry);
    CHECK(file.find({1, {1, 4096, 77}, precision::f32}, hopper, 90) == entry);
    CHECK(file.find(parse_fft_descriptor("scfo4096*99"), hopper, 100) == nullptr);
    CHECK(file.find(parse_fft_descriptor("scfo4096*99"), gpu, 90) == nullptr);
    CHECK(file.find(parse_fft_descriptor("scfo4096*3"), hopper, 90) == nullptr); // Another class.
    CHECK(file.find(parse_fft_descriptor("scbo4096*99"), hopper, 90) == nullptr);
}

TEST_CASE("each class of batch keeps its own entry, and borrows the nearest if it has none") {
    tuning_file file;
    for (char const* descriptor : {"scfo1024*100", "scfo1024*99999"}) {
        file.put(entry_for(descriptor, {}));
    }
    auto const serves = [&](char const* descriptor) {
        return file.find(parse_fft_descriptor(descriptor), gpu, 80)->descriptor;
    };
    CHECK(serves("scfo1024*200") == "scfo1024*100");
    CHECK(serves("scfo1024*1000") == "scfo1024*100");
    CHECK(serves("scfo1024*4000") == "scfo1024*99999");
    CHECK(file.find_measured(parse_fft_descriptor("scfo1024*4000"), gpu, 80) == nullptr);
}

TEST_CASE("a damaged tuning file is refused with its line, or else means something") {
    for (std::size_t length = 0; length + 1 < sample_v1.size(); ++length) {
        CHECK_THROWS_AS(tuning_file::parse(sample_v1.substr(0, length), "t"), std::runtime_error);
    }
    CHECK_THROWS_WITH(tuning_file::parse("# new\nfftrig-tuning 2\nend", "t"),
                      "t:2: the file has version 2, and this fftrig reads 1");
    std::mt19937 random(1);
    for (int i = 0; i < 500; ++i) {
        std::string text = sample_v1;
        text[random() % text.size()] = static_cast<char>(random());
        std::string written;
        try {
            written = tuning_file::parse(text, "t").to_string();
        } catch (std::runtime_error const& error) {
            CHECK(std::string(error.what()).starts_with("t:"));
            continue;
        }
        CHECK(tuning_file::parse(written, "t").to_string() == written);
    }
}

TEST_CASE("merging keeps the fresh entry that gained most, in any order") {
    tuning_entry const usual = entry_for("scfo256*10", {}, 10);
    tuning_entry const better = entry_for("scfo256*20", unusual("scfo256"), 8);
    tuning_entry stale = entry_for("scfo256", unusual("scfo256"), 1);
    stale.tried = {stale.kernels = "00000000"};
    tuning_entry const elsewhere = entry_for("scfo256", {}, 1, gpu, 86);

    tuning_entry winner = better;
    winner.tried = {usual.kernels, better.kernels};
    tuning_file expected = file_of(winner);
    expected.put(elsewhere);

    std::array const all{usual, better, stale, elsewhere};
    std::array order{0, 1, 2, 3};
    do {
        tuning_file merged;
        for (int const i : order) {
            merged.merge(file_of(all[i]));
        }
        CHECK(merged.to_string() == expected.to_string());
    } while (std::next_permutation(order.begin(), order.end()));
}

TEST_CASE("a winner that has failed elsewhere does not survive a merge") {
    tuning_entry const fast = entry_for("scfo256", unusual("scfo256"), 1);
    tuning_entry usual = entry_for("scfo256", {}, 10);
    usual.failed = {fast.kernels};
    usual.tried.insert(fast.kernels);
    tuning_file merged = file_of(fast);
    merged.merge(file_of(usual));
    CHECK(merged.to_string() == file_of(usual).to_string());
}

TEST_CASE("writers that share a tuning file lose none of their entries") {
    file_in_use const shared;
    auto const write = [&](std::uint64_t id) {
        tuning_entry const entry = entry_for("scfo8", {}, 1, gpu, id);
        update_tuning_file(shared.path, [&](tuning_file& file) {
            std::this_thread::sleep_for(std::chrono::milliseconds(5)); // Invites the others in.
            file.put(entry);
        });
    };
    std::array{std::jthread(write, 0), std::jthread(write, 1), std::jthread(write, 2)};
    for (std::uint64_t id = 0; id < 3; ++id) {
        CHECK(tuning_file::load(shared.path).find(parse_fft_descriptor("scfo8"), gpu, id) !=
              nullptr);
    }
}

TEST_CASE("updating a tuning file leaves the user's own lock file alone") {
    file_in_use const shared;
    std::string const theirs = std::string(shared.path) + ".lock";
    std::ofstream(theirs) << "mine";
    update_tuning_file(shared.path, [](tuning_file&) {});
    CHECK(std::filesystem::remove(theirs));
}

TEST_CASE("a stale or damaged tuning file gives the default schedule") {
    configuration const cfg = parse_fft_descriptor("scfo256*77");
    std::string const usual = describe_passes(cfg, gpu);
    file_in_use const file;
    tuning_entry const fresh = entry_for("scfo256*100", unusual("scfo256*100"));
    file.hold(fresh);
    CHECK(describe_passes(cfg, gpu) != usual);

    std::vector<tuning_entry> stale(3, fresh);
    stale[0].kernels = "00000000";
    stale[1].choices.values["max_radix"] = 0;
    stale[2].choices.values["a_lost_field"] = 1;
    for (tuning_entry const& entry : stale) {
        file.hold(entry);
        CHECK(describe_passes(cfg, gpu) == usual);
    }
    write_file(file.path, file_of(fresh).to_string().substr(0, 80));
    CHECK(describe_passes(cfg, gpu) == usual);
}

TEST_CASE("plans follow the tuning file, past a cache, and AOT compiles what they need") {
    verify::tests::on_each_device([](verify::verifier& v) {
        compute_device const device = v.dev().compute_device();
        configuration const cfg = parse_fft_descriptor("scfo64*5");
        jit_cache_all cache;
        std::string const usual = v.dev().make_plan(cfg, {&cache})->describe();
        auto const usual_names = cache.kernel_names();

        file_in_use const file;
        setting const choice = unusual("scfo64", device.info());
        file.hold(entry_for("scfo64", choice, 1, device.info(), device.id() + 1));
        CHECK(v.dev().make_plan(cfg, {&cache})->describe() == usual);
        file.hold(entry_for("scfo64", choice, 1, device.info(), device.id()));
        CHECK(v.dev().make_plan(cfg, {&cache})->describe() != usual);

        v.dev().make_plan(parse_fft_descriptor("scfo64*500"), {&cache});
        auto names = v.dev().compile_aot({cfg}).kernel_names;
        names.insert(names.end(), usual_names.begin(), usual_names.end());
        std::sort(names.begin(), names.end());
        CHECK(names == cache.kernel_names());
    });
}

} // namespace
} // namespace fftrig::tune
