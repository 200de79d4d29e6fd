#include "bench/measure/conditions.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <thread>

namespace fftrig::bench {
namespace {

constexpr double most_waiting_share = 0.2; // Of the time that our threads wanted a core.
constexpr double shortest_judged_ns = 1e8; // The kernel counts busy time in ticks of 10 ms.

struct throttle {
    std::uint64_t bits;
    char const* name;
    bool disturbs;
};

/// A GPU at full load sits at its power cap night after night, so that is part of its speed.
constexpr std::array throttles{
    throttle{0x04, "power cap", false}, throttle{0x08, "hardware slowdown", true},
    throttle{0x20 | 0x40, "heat", true}, throttle{0x80, "power brake", true}};

struct host_counters {
    double running_ns = 0;
    double waiting_ns = 0; ///< Ready to run, but without a core.
    double busy_ns = 0;    ///< Of the cores that we may use, with anyone's work.
    double heat_events = 0;
};

double busy_ns_of_our_cores() {
    cpu_set_t ours{};
    sched_getaffinity(0, sizeof(ours), &ours);
    std::ifstream file("/proc/stat");
    double ticks = 0;
    for (std::string line; std::getline(file, line) && line.starts_with("cpu");) {
        std::istringstream fields(line.substr(3));
        int core = 0;
        double user = 0;
        double niced = 0;
        double system = 0;
        bool const is_the_total = line[3] == ' ';
        if (!is_the_total && fields >> core >> user >> niced >> system && CPU_ISSET(core, &ours)) {
            ticks += user + niced + system;
        }
    }
    return ticks * 1e9 / static_cast<double>(sysconf(_SC_CLK_TCK));
}

host_counters read_host_counters() {
    host_counters total{.busy_ns = busy_ns_of_our_cores()};
    std::error_code without_proc;
    for (auto const& task : std::filesystem::directory_iterator("/proc/self/task", without_proc)) {
        double running = 0;
        double waiting = 0;
        std::ifstream(task.path() / "schedstat") >> running >> waiting;
        total.running_ns += running;
        total.waiting_ns += waiting;
    }
    std::ifstream("/sys/devices/system/cpu/cpu0/thermal_throttle/package_throttle_count") >>
        total.heat_events;
    return total;
}

/// From a file of `key: number` lines. It skips that many earlier lines with the key.
std::optional<double> read_entry(char const* path, std::string_view key, int skipped = 0) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with(key) && skipped-- == 0) {
            return std::strtod(line.substr(line.find(':') + 1).c_str(), nullptr);
        }
    }
    return std::nullopt;
}

conditions observe_host(std::function<void()> const& timing) {
    host_counters const before = read_host_counters();
    timing();
    host_counters const after = read_host_counters();

    conditions seen{.clock_mhz = read_entry("/proc/cpuinfo", "cpu MHz", sched_getcpu())};
    if (auto const kibibytes = read_entry("/proc/meminfo", "MemAvailable")) {
        seen.free_memory_bytes = *kibibytes * 1024;
    }
    // Our threads also wait for one another, so only as much counts as others kept the cores busy.
    double const ran = after.running_ns - before.running_ns;
    double const waited =
        std::min(after.waiting_ns - before.waiting_ns, after.busy_ns - before.busy_ns - ran);
    double const share = waited / std::max(waited + ran, shortest_judged_ns);
    if (after.heat_events > before.heat_events) {
        seen.throttling = "heat";
        seen.disturbance = "throttled by heat";
    } else if (share > most_waiting_share) {
        seen.disturbance = fmt::format("waited for a core {:.0f}% of the time", 100 * share);
    }
    return seen;
}

bool another_thread_runs() {
    std::error_code without_proc;
    for (auto const& task : std::filesystem::directory_iterator("/proc/self/task", without_proc)) {
        std::string line; // Such as "12 (name) R ...".
        std::getline(std::ifstream(task.path() / "stat"), line);
        if (task.path().filename() != std::to_string(gettid()) &&
            line.find(") R ") != std::string::npos) {
            return true;
        }
    }
    return false;
}

} // namespace

void await_idle_threads() {
    for (int waited_ms = 0; waited_ms < 1000 && another_thread_runs(); ++waited_ms) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

conditions judge_throttling(std::uint64_t reasons) {
    conditions seen;
    for (auto const& t : throttles) {
        if ((reasons & t.bits) != 0) {
            seen.throttling.append(seen.throttling.empty() ? "" : ", ").append(t.name);
            if (t.disturbs) {
                seen.disturbance = std::string("throttled by ") + t.name;
            }
        }
    }
    return seen;
}

conditions observe(verify::device_description const& dev, nvml_device const& gpu,
                   std::function<void()> const& timing) {
    if (dev.info.type == device_type::cpu) {
        return observe_host(timing);
    }
    std::uint64_t const reasons_before = gpu.throttle_reasons();
    timing();
    conditions seen = judge_throttling(reasons_before | gpu.throttle_reasons());
    seen.clock_mhz = gpu.clock_mhz();
    seen.free_memory_bytes = gpu.free_memory_bytes();
    return seen;
}

} // namespace fftrig::bench
