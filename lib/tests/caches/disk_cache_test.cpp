#include "cache/files.hpp"
#include "fftrig/disk_cache.hpp"
#include "fftrig/jit_cache_all.hpp"
#include "fftrig/layered_cache.hpp"
#include "fftrig/text_file.hpp"
#include "tests/caches/counting_device.hpp"
#include "tests/caches/sandbox.hpp"

#include <catch_compat.hpp>
#include <sys/resource.h>

#include <csignal>
#include <random>
#include <thread>

namespace fftrig::tests {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

struct disk_fixture : clean_environment {
    temporary_folder folder;
    disk_cache disk{folder.path()};
    counting_device dev;
};

void limit_files_to(rlim_t bytes) {
    rlimit const file_size{bytes, bytes};
    rlimit const no_core{0, 0};
    setrlimit(RLIMIT_FSIZE, &file_size);
    setrlimit(RLIMIT_CORE, &no_core);
}

} // namespace

TEST_CASE_METHOD(disk_fixture, "a disk entry serves any batch, but no other driver or device") {
    CHECK(dev.cost_of("scfo8*5", &disk) == 1);
    disk_cache later(folder.path());
    CHECK(dev.cost_of("scfo8*7", &later) == 0);
    dev.driver = "driver 2";
    CHECK(dev.cost_of("scfo8*5", &later) == 1);
    dev.model = "model 2";
    CHECK(dev.cost_of("scfo8*5", &later) == 1);
    CHECK(later.counts().lookups == 3);
    CHECK(later.counts().hits == 1);
    CHECK(later.counts().stores == 2);
    CHECK(folder.files().size() == 3);
}

TEST_CASE_METHOD(disk_fixture, "a damaged entry is a miss, and is replaced") {
    std::string const source = launched_by(dev.plan("scfo4", &disk));
    fs::path const entry = folder.files().at(0);
    std::string const intact = contents_of(entry);
    std::mt19937 random(1);
    for (int round = 0; round < 60; ++round) {
        std::string damaged = intact;
        std::size_t const at = random() % (round % 2 == 0 ? intact.size() : 40);
        if (round % 3 == 0) {
            damaged.resize(at);
        } else {
            damaged[at] = static_cast<char>(damaged[at] ^ (1 << random() % 8));
        }
        write_file(entry, damaged);
        CHECK_FALSE(disk.entries().at(0).is_intact);
        CHECK(launched_by(dev.plan("scfo4", &disk)) == source);
        CHECK(dev.compilations == round + 2);
        CHECK(contents_of(entry) == intact);
    }
}

TEST_CASE_METHOD(disk_fixture,
                 "an entry under another's name, or one that the driver refuses, is a miss") {
    dev.plan("scfo4", &disk);
    fs::path const entry = folder.files().at(0);
    disk.clear();
    dev.plan("scfo8", &disk);
    fs::rename(folder.files().at(0), entry);
    CHECK(dev.cost_of("scfo4", &disk) == 1);
    dev.refuses_next_binary = true;
    CHECK(dev.cost_of("scfo4", &disk) == 1);
}

TEST_CASE("an entry of any version is listed, and one of this version is found") {
    std::string const version = GENERATE("1", "2");
    disk_cache sample(FFTRIG_TEST_DATA "/cache-v" + version, {.read_only = true});
    CHECK(sample.entries().at(0).key.descriptor == "scfo8");
    CHECK(sample.find_binary({"a_kernel", "a platform"}, true).binary ==
          (version == "2" ? std::vector<std::uint8_t>{1, 2, 3} : std::vector<std::uint8_t>{}));
}

TEST_CASE_METHOD(disk_fixture, "eviction takes the entry unused for longest, and no foreign file") {
    std::array const foreign = {"notes.txt", "1.fftrig-kernel.bak", "mine.fftrig-kernel"};
    for (char const* name : foreign) {
        write_file(folder / name, std::string(100000, 'x'));
    }
    disk_cache small(folder.path(), {.size_limit = 3500});
    auto const lookup = [&](char const* name) { return small.find_binary({name, "p"}, true); };
    for (char const* name : {"a", "b", "c"}) {
        lookup(name).keep(std::vector<std::uint8_t>(1000));
        for (fs::path const& file : folder.files()) {
            fs::last_write_time(file, fs::last_write_time(file) - 1min);
        }
    }
    CHECK_FALSE(lookup("a").binary.empty());
    lookup("d").keep(std::vector<std::uint8_t>(1000));
    lookup("too large").keep(std::vector<std::uint8_t>(4000));
    for (char const* name : {"a", "b", "c", "d", "too large"}) {
        CHECK(lookup(name).binary.empty() == (name[0] == 'b' || name[0] == 't'));
    }
    CHECK(small.clear() == 3);
    CHECK(folder.files().size() == foreign.size());
}

TEST_CASE_METHOD(disk_fixture, "a shipped cache is read without a trace, ahead of a writable one") {
    dev.plan("scfo4", &disk);
    auto const long_ago = fs::file_time_type::clock::now() - 24h;
    std::array<fs::path, 2> const shipped = {folder.path(), folder.files().at(0)};
    for (fs::path const& each : shipped) {
        fs::last_write_time(each, long_ago);
    }
    auto const before = fs::last_write_time(folder.path());

    temporary_folder const own;
    scoped_variable const read_only("FFTRIG_CACHE_READ_ONLY", own / "none:" + folder.path());
    scoped_variable const writable("FFTRIG_CACHE_DIR", own / "new");
    CHECK(dev.cost_of("scfo4", nullptr) == 0);
    CHECK(own.files().empty());
    CHECK(dev.cost_of("scfo8", nullptr) == 1);
    CHECK(dev.cost_of("scfo8", nullptr) == 0);
    for (fs::path const& each : shipped) {
        CHECK((fs::last_write_time(each) == before));
    }
}

TEST_CASE_METHOD(disk_fixture, "a folder that cannot be made, or is named twice, does no harm") {
    write_file(folder / "file", "");
    disk_cache impossible(folder / "file/cache");
    CHECK(dev.cost_of("scfo4", &impossible) == 1);
    CHECK(impossible.counts().stores == 0);

    scoped_variable const same("FFTRIG_CACHE_DIR", folder.path());
    CHECK(dev.cost_of("scfo4", &disk) == 1);
    CHECK(dev.cost_of("scfo4", &disk) == 0);
}

TEST_CASE_METHOD(disk_fixture, "memory ahead of disk spares the disk, the planner and the tables") {
    jit_cache_all memory;
    layered_cache both{&memory, nullptr, &disk};
    dev.plan("scfo256*3", &both);
    REQUIRE(dev.uploads == 1);
    CHECK(dev.cost_of("scfo256*3", &both) == 0);
    CHECK(dev.uploads == 1);
    CHECK(disk.counts().lookups == 1);

    counting_device other_context(2);
    CHECK(other_context.cost_of("scfo256*3", &both) == 0);
    CHECK(other_context.uploads == 1);
    CHECK(disk.counts().hits == 1);
    CHECK(memory.counts().hits == 1);
    CHECK(both.counts().lookups == 3);
    CHECK(both.counts().hits == 2);
}

TEST_CASE_METHOD(disk_fixture, "a cached schedule is never another configuration's") {
    std::mt19937 random(2);
    jit_cache_all memory;
    for (int round = 0; round < 60; ++round) {
        configuration cfg = parse_fft_descriptor(random() % 2 == 0 ? "srfi4*3" : "srfi4*5");
        std::string const source = random() % 2 == 0 ? "// one" : "// another";
        cfg.placement = static_cast<placement>(random() % 3);
        cfg.scale = random() % 2 == 0 ? 1 : 0.5;
        if (random() % 2 == 0) {
            cfg.callbacks = {source.data(), source.size(), "load"};
        }
        bool const in_place = cfg.placement == placement::in_place;
        CHECK(launched_by(dev.plan(cfg, &memory), in_place) ==
              launched_by(dev.plan(cfg, nullptr), in_place));
    }
}

TEST_CASE_METHOD(disk_fixture, "processes on one folder compile once among them") {
    dev.while_compiling = [] { std::this_thread::sleep_for(50ms); };
    std::vector<pid_t> children(6);
    for (pid_t& child : children) {
        child = start_process([&] { return dev.cost_of("scfo8", &disk); });
    }
    int compilations = 0;
    for (pid_t const child : children) {
        compilations += std::abs(end_of(child));
    }
    CHECK(compilations == 1);
    CHECK(folder.files().size() == 1);
}

TEST_CASE_METHOD(disk_fixture, "a writer that is killed, or meets a full disk, spoils nothing") {
    auto const end_after = [&](std::function<void()> const& mishap) {
        return end_of(start_process([&] {
            dev.while_compiling = mishap;
            return dev.cost_of("scfo8", &disk);
        }));
    };
    CHECK(end_after([] { raise(SIGKILL); }) == -SIGKILL);
    CHECK(end_after([] { limit_files_to(100); }) == -SIGXFSZ); // In the middle of the entry.
    CHECK(end_after([] { signal(SIGXFSZ, SIG_IGN), limit_files_to(100); }) == 1);
    CHECK(disk.entries().empty());

    fs::path const draft = folder.files().at(0);
    CHECK(fs::file_size(draft) == 100);
    fs::last_write_time(draft, fs::last_write_time(draft) - 24h);
    CHECK(dev.cost_of("scfo8", &disk) == 1);
    CHECK(dev.cost_of("scfo8", &disk) == 0);
    CHECK(folder.files().size() == 1);
}

TEST_CASE_METHOD(disk_fixture, "bad variables are refused by name") {
    scoped_variable const writable("FFTRIG_CACHE_DIR", folder.path());
    for (char const* size : {"lots", "-1", "5 MB", "99999999999GiB"}) {
        scoped_variable const limit("FFTRIG_CACHE_SIZE", size);
        CHECK(mentions(error_of([&] { dev.plan("scfo4", nullptr); }), "FFTRIG_CACHE_SIZE"));
    }
    scoped_variable const limit("FFTRIG_CACHE_SIZE", "3MiB");
    CHECK(disk_cache_options::from_environment().size_limit == 3 << 20);
    scoped_variable const policy("FFTRIG_JIT", "never");
    CHECK(mentions(error_of([&] { dev.plan("scfo4", nullptr); }), "FFTRIG_JIT is 'never'"));
}

TEST_CASE_METHOD(disk_fixture, "processes and their threads record their calls in one suite") {
    scoped_variable const recording("FFTRIG_RECORD", folder.path());
    auto const application = [&] {
        auto const either = dev.plan(configuration{1, {1, 8, 3}, precision::f32}, nullptr);
        dev.plan("scfo4", nullptr); // It never runs.
        for (int call = 0; call < 10; ++call) {
            std::jthread const out_of_place([&] { launched_by(either); });
            launched_by(either, call < 3);
        }
        return 0;
    };
    std::array const children = {start_process(application), start_process(application)};
    for (pid_t const child : children) {
        CHECK(end_of(child) == 0);
    }
    REQUIRE(folder.files().size() == 1);
    std::string const suite = contents_of(folder.files()[0]);
    CHECK(mentions(suite, "\nscfi8*3 calls=6\n"));
    CHECK(mentions(suite, "\nscfo8*3 calls=34\n"));
    CHECK_FALSE(mentions(suite, "scfo4"));
}

TEST_CASE_METHOD(disk_fixture,
                 "a recording is saved beside the executions, and tells of callbacks") {
    scoped_variable const recording("FFTRIG_RECORD", folder.path());
    std::string const suite = folder / (program_invocation_short_name + std::string(".txt"));
    auto const killed_application = [&] {
        configuration cfg = parse_fft_descriptor("scfo8");
        cfg.callbacks = {" ", 1, "load"};
        auto const plan = dev.plan(cfg, nullptr);
        {
            // An execution that saved would give up on this lock, and write a file of its own.
            file_lock const held(suite);
            launched_by(plan);
        }
        for (int i = 0; i < 6000 && !std::filesystem::exists(suite); ++i) {
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        return raise(SIGKILL);
    };
    CHECK(end_of(start_process(killed_application)) == -SIGKILL);
    CHECK(mentions(contents_of(suite), "\nscfo8 calls=1\n# scfo8 ran with callbacks"));
    CHECK(std::ranges::count(folder.files(), ".txt", &std::filesystem::path::extension) == 1);
}

} // namespace fftrig::tests
