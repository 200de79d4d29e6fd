// What a plan that is given no cache finds: the user's cache folder, and other living plans.

#include "fftrig/aot_cache.hpp"
#include "fftrig/disk_cache.hpp"
#include "fftrig/text_file.hpp"
#include "runtime/cores.hpp"
#include "tests/caches/counting_device.hpp"
#include "tests/caches/sandbox.hpp"

#include <catch_compat.hpp>

#include <random>
#include <thread>

namespace fftrig::tests {
namespace {

struct home_fixture : clean_environment {
    temporary_folder home;
    scoped_variable at_home{"HOME", home.path()};
    scoped_variable no_other{"XDG_CACHE_HOME", ""};
    scoped_variable as_shipped{"FFTRIG_CACHE", ""};
    disk_cache kernels{home / ".cache/fftrig"};
    disk_cache launches{home / ".cache/fftrig/launches"};
    counting_device dev{1, 1 << 20};
};

/// All that an execution hands the device. Allocations are numbered anew for each plan.
std::string launches_of(std::shared_ptr<executable> const& plan, bool in_place) {
    std::ostringstream text;
    auto const q = plan->dev().make_queue(false);
    for_each_launch(*plan, *q, in_place, [&](launch const& work) {
        text << *static_cast<std::string*>(work.kernel) << work.grid[0] << ' ' << work.block[0]
             << ' ' << work.local_bytes;
        for (launch_argument const& a : work.arguments) {
            if (auto const* const bytes = std::get_if<scalar_bytes>(&a)) {
                text << ' '
                     << std::string_view(reinterpret_cast<char const*>(bytes->data()),
                                         bytes->size());
            }
        }
    });
    q->finish();
    return text.str() + plan->describe() + std::to_string(plan->workspace_size());
}

} // namespace

TEST_CASE_METHOD(home_fixture, "the compiler starts early only for a plan that no cache may hold") {
    dev.plan("scfo8*5", nullptr);
    CHECK(dev.early_starts == 1);
    dev.plan("scfo8*5", nullptr);
    dev.plan("scfo9*5", &kernels);
    {
        scoped_variable const folder("FFTRIG_CACHE_READ_ONLY", home.path());
        dev.plan("scfo10*5", nullptr);
    }
    scoped_variable const strict("FFTRIG_JIT", "forbid");
    CHECK_THROWS(dev.plan("scfo12*5", nullptr));
    CHECK(dev.early_starts == 1);
}

TEST_CASE_METHOD(home_fixture, "with nothing set, a second plan compiles nothing") {
    CHECK(dev.cost_of("scfo8*5", nullptr) == 1);
    CHECK(dev.cost_of("scfo8*7", nullptr) == 0);
    CHECK(kernels.entries().size() == 1);
    CHECK(launches.entries().size() == 1);

    scoped_variable const elsewhere("XDG_CACHE_HOME", home / "caches");
    CHECK(dev.cost_of("scfo8*5", nullptr) == 1);
    CHECK(disk_cache(home / "caches/fftrig").entries().size() == 1);
}

TEST_CASE_METHOD(home_fixture, "the default cache can be off, moved, homeless or unwritable") {
    write_file(home / "file", "");
    auto const [name, value] = GENERATE(Catch::Generators::table<char const*, char const*>(
        {{"FFTRIG_CACHE", "Off"}, {"FFTRIG_CACHE", "0"}, {"HOME", ""}, {"HOME", "relative"}}));
    {
        scoped_variable const setting(name, value);
        CHECK(dev.cost_of("scfo8*5", nullptr) + dev.cost_of("scfo8*5", nullptr) == 2);
    }
    {
        scoped_variable const blocked("XDG_CACHE_HOME", home / "file");
        CHECK(dev.cost_of("scfo8*5", nullptr) + dev.cost_of("scfo8*5", nullptr) == 2);
    }
    scoped_variable const moved("FFTRIG_CACHE_DIR", home / "named");
    CHECK(dev.cost_of("scfo8*5", nullptr) + dev.cost_of("scfo8*5", nullptr) == 1);
    CHECK(home.files().size() == 2);

    scoped_variable const mistyped("FFTRIG_CACHE", "of");
    CHECK(mentions(error_of([&] { dev.plan("scfo8*5", nullptr); }), "write on or off"));
}

TEST_CASE_METHOD(home_fixture, "the default cache hides no gap in a bundle from FFTRIG_JIT") {
    dev.plan("scfo8*5", nullptr);
    aot_cache empty;
    CHECK(dev.cost_of("scfo8*5", &empty) == 0);
    scoped_variable const strict("FFTRIG_JIT", "forbid");
    CHECK(dev.cost_of("scfo8*5", nullptr) == 0);
    CHECK(mentions(error_of([&] { dev.plan("scfo8*5", &empty); }), "forbids"));
}

TEST_CASE_METHOD(home_fixture, "a stored launch list launches what the planner's does") {
    std::mt19937 random(5);
    for (char const* const shape :
         {"scfo4096x96", "srfi300x20x12", "drbo3.10000", "dcbi5003", "srfo20011"}) {
        std::string const descriptor = shape + ("*" + std::to_string(1 + random() % 300));
        INFO(descriptor);
        bool const in_place = shape[3] == 'i';
        std::string const planned = launches_of(dev.plan(descriptor, nullptr), in_place);
        std::string const entry = launches.entries().front().path;
        CHECK(launches_of(dev.plan(descriptor, nullptr), in_place) == planned);

        kernels.clear();
        CHECK(launches_of(dev.plan(descriptor, nullptr), in_place) == planned);
        write_file(entry, contents_of(entry).substr(0, 200));
        CHECK(launches_of(dev.plan(descriptor, nullptr), in_place) == planned);
    }
}

TEST_CASE_METHOD(home_fixture, "a stored launch list is read, and not planned again") {
    dev.plan("scfo8*5", nullptr);
    binary_key const of_8 = launches.entries().front().key;
    std::string const with_16 = launched_by(dev.plan("scfo16*5", nullptr));
    for (disk_entry const& entry : launches.entries()) {
        if (entry.key.kernel_name != of_8.kernel_name) {
            launches.find_binary(of_8, false).keep(launches.find_binary(entry.key, false).binary);
        }
    }
    CHECK(launched_by(dev.plan("scfo8*5", nullptr)) == with_16);
}

TEST_CASE_METHOD(home_fixture, "the default cache stays near its limit") {
    scoped_variable const limit("FFTRIG_CACHE_SIZE", "64KiB");
    std::uint64_t bytes = 0;
    for (int length = 2; length < 60; ++length) {
        dev.plan("scfo" + std::to_string(length), nullptr);
    }
    for (disk_entry const& entry : kernels.entries()) {
        bytes += entry.bytes;
    }
    CHECK(bytes > 16 << 10);
    CHECK(bytes < 72 << 10);
}

TEST_CASE_METHOD(clean_environment, "living plans share kernels and tables, within a context") {
    counting_device dev;
    auto first = dev.plan("scfo1000*5", nullptr);
    int const uploads = dev.uploads;
    auto second = dev.plan("scfo1000*7", nullptr);
    first.reset();
    CHECK(dev.cost_of("scfo1000*6", nullptr) == 0);
    CHECK(std::pair(dev.compilations.load(), dev.uploads.load()) == std::pair(1, uploads));
    CHECK(counting_device(2).cost_of("scfo1000*5", nullptr) == 1);
    second.reset();
    CHECK(dev.cost_of("scfo1000*5", nullptr) == 1);
}

TEST_CASE_METHOD(clean_environment, "a plan's kernels are compiled side by side",
                 "[side-by-side]") {
    if (usable_cores() < 2) {
        return;
    }
    counting_device dev;
    // The first compilation ends only when a second has begun, or the wait gives up.
    std::atomic<bool> have_met = false;
    std::atomic<int> under_way = 0;
    dev.while_compiling = [&] {
        have_met = ++under_way > 1 || have_met;
        for (int i = 0; i < 2000 && !have_met; ++i) {
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
        --under_way;
    };
    CHECK(dev.cost_of("scfo1000x600", nullptr) > 1);
    CHECK(have_met);
}

} // namespace fftrig::tests
