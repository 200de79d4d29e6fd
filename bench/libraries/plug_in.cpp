#include "bench/libraries/plug_in.hpp"

#include "bench/libraries/adapted.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

namespace fftrig::bench {
namespace {

python_opener entry_of(plug_in const& p) {
    bool const goes_apart = p.back_end == host_back_end && clashes_with_process(p.needs);
    void* const entry =
        dlsym(goes_apart ? load_apart(p.file) : load_shared(p.file), "fftrig_open_adapter");
    if (entry == nullptr) {
        throw std::runtime_error(p.file + " is not a plug-in: it exports no fftrig_open_adapter");
    }
    return reinterpret_cast<python_opener>(entry);
}

void check_adapter(fftrig_adapter const& adapter, plug_in const& p) {
    if (adapter.version != FFTRIG_ADAPTER_VERSION) {
        throw std::runtime_error(
            fmt::format("{} is for version {} of the interface, and this fftrig has version {}; "
                        "build it with this fftrig's adapter.h",
                        p.file, adapter.version, FFTRIG_ADAPTER_VERSION));
    }
    if (adapter.library_version == nullptr || adapter.back_end == nullptr ||
        adapter.plan == nullptr || adapter.execute == nullptr) {
        throw std::runtime_error(p.file + " must set library_version, back_end, plan and execute");
    }
    if (adapter.back_end != host_back_end && adapter.back_end != p.device_back_end) {
        throw std::runtime_error(fmt::format("it runs on {}, and the device on {}; see --device",
                                             adapter.back_end, p.device_back_end));
    }
    if (!p.version.empty() && adapter.library_version != p.version) {
        throw std::runtime_error(
            fmt::format("its version is {} alone, but {} beside the others; race it without them",
                        p.version, adapter.library_version));
    }
}

} // namespace

fftrig_adapter const& open_adapter(plug_in const& p, python_opener open_python) {
    std::string const& named = p.is_python() ? p.file : p.peer_file;
    fftrig_adapter_request const request{FFTRIG_ADAPTER_VERSION, p.name.c_str(),
                                         p.device_back_end.c_str(),
                                         named.empty() ? nullptr : named.c_str()};
    adapter_message message;
    auto const* const adapter =
        (p.is_python() ? open_python : entry_of(p))(&request, message.data());
    if (adapter == nullptr) {
        throw std::runtime_error(message.text());
    }
    check_adapter(*adapter, p);
    return *adapter;
}

library as_library(plug_in const& p, python_opener open_python) {
    auto const opened = [=, adapter = std::make_shared<fftrig_adapter const*>()] {
        if (*adapter == nullptr) {
            *adapter = &open_adapter(p, open_python);
        }
        return *adapter;
    };
    return {.name = p.name,
            .version = p.version,
            .plan = [opened](problem const& wanted) { return plan_through(*opened(), wanted); },
            .load = opened,
            .adapter = p.adapter,
            .fault = p.fault,
            .runs_on_host = p.back_end == host_back_end,
            .runs_in_python = p.is_python(),
            .stores_plans = p.stores_plans};
}

} // namespace fftrig::bench
