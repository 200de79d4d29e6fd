#include "bench/libraries/inspection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace fftrig::bench {
namespace {

using verify::message;

constexpr char const* inspector_role = "inspector";

/// Those to try, in order. The `fftrig` command says which Python it runs in.
std::vector<std::string> pythons() {
    if (char const* const chosen = std::getenv("FFTRIG_PYTHON"); chosen && *chosen != '\0') {
        return {chosen};
    }
    std::vector<std::string> all{"python3", "/usr/bin/python3"};
    if (char const* const own = std::getenv("FFTRIG_COMMAND_PYTHON")) {
        all.insert(all.begin(), own);
    }
    return all;
}

void inspect_one(plug_in& p, verify::seconds timeout) {
    if (!p.fault.empty()) {
        return;
    }
    std::optional<verify::worker> worker;
    try {
        worker.emplace(with_roster({inspector_role, timeout}, {p}));
        worker->ask({{"verb", "open"}}).get_to(p);
    } catch (verify::worker_failure const& failure) {
        p.fault = failure.what();
        return;
    }
    try {
        if (!p.is_python() && (!p.is_built_in || p.back_end == host_back_end)) {
            worker->ask({{"verb", "needs"}}).get_to(p.needs);
        }
    } catch (verify::worker_failure const&) {
        // Some libraries cannot be loaded a second time. They race without that check.
        p.needs.clear();
    }
}

void inspect_all(roster& plug_ins, verify::seconds timeout) {
    verify::in_parallel(plug_ins.size(), [&](std::size_t i) { inspect_one(plug_ins[i], timeout); });
}

/// A process holds one Python, so all share the first that can load the most of them.
roster in_best_python(roster const& adapters, verify::seconds timeout) {
    auto const faults = [](roster const& r) {
        return std::ranges::count_if(r, [](plug_in const& p) { return !p.fault.empty(); });
    };
    roster best;
    for (std::string const& python : pythons()) {
        roster tried = adapters;
        std::ranges::for_each(tried, [&](plug_in& p) { p.python = python; });
        inspect_all(tried, timeout);
        if (best.empty() || faults(tried) < faults(best)) {
            best = tried;
        }
        // Another Python helps only where a package is missing.
        if (std::ranges::none_of(best, [](plug_in const& p) {
                return p.fault.find("FFTRIG_PYTHON") != std::string::npos;
            })) {
            break;
        }
    }
    return best;
}

/// On a device, the second of two builds under one name would silently run the first one's code.
void find_clashes(roster& plug_ins) {
    needed_files taken;
    for (plug_in& p : plug_ins) {
        if (p.back_end == host_back_end) {
            continue;
        }
        for (auto const& [name, file] : std::exchange(p.needs, {})) {
            if (std::string const& first = taken.emplace(name, file).first->second; first != file) {
                p.fault = fmt::format("it needs {}, but the race has {} under the same name; link "
                                      "one of them statically, or give it another soname",
                                      file, first);
            }
        }
    }
}

} // namespace

void inspect(roster& plug_ins, verify::seconds timeout) {
    roster native;
    roster in_python;
    for (plug_in const& p : plug_ins) {
        (p.is_python() ? in_python : native).push_back(p);
    }
    inspect_all(native, timeout);
    find_clashes(native);
    in_python = in_best_python(in_python, timeout);
    for (plug_in& p : plug_ins) {
        p = *std::ranges::find(p.is_python() ? in_python : native, p.name, &plug_in::name);
    }
}

void serve_if_inspecting(std::string const& role, python_opener open_python) {
    if (role != inspector_role) {
        return;
    }
    verify::serve([&](message const& request, verify::announcer const&) -> message {
        plug_in p = published_roster().at(0);
        if (request.at("verb") == "needs") {
            return needs_of(p.file);
        }
        fftrig_adapter const& adapter = open_adapter(p, open_python);
        p.version = adapter.library_version;
        p.back_end = adapter.back_end;
        p.stores_plans = adapter.stores_plans != 0;
        return p;
    });
}

} // namespace fftrig::bench
